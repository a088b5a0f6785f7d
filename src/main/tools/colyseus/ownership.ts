/** Which room runs a zone. Colyseus says who is alive, and the store lets only one of them write. */
import { matchMaker, ServerError } from '@colyseus/core';
import type { DatabaseClient } from '../../database/client.ts';
import { CloseCode } from './protocol.ts';

export type ErrorReporter = (error: unknown, zone: string) => void;

/** Thrown to a second room for a zone, which a client may ask for at any time. */
export class ZoneTakenError extends ServerError {
  constructor(zone: string) {
    super(CloseCode.unavailable, `The zone ${zone} is full, or is open in another room`);
  }
}

function answers(roomId: string): Promise<boolean> {
  return matchMaker.remoteRoomCall(roomId, 'answerRollCall', []).then(
    () => true,
    () => false,
  );
}

/** A quick look, which spares the store from clients who ask for more rooms. */
export async function refuseIfListed(zone: string): Promise<void> {
  const listings = await matchMaker.query({ name: zone });
  if ((await Promise.all(listings.map(({ roomId }) => answers(roomId)))).includes(true)) throw new ZoneTakenError(zone);
}

/** Takes the zone if nobody holds it, or its holder does not answer. */
export async function takeZone(database: DatabaseClient, room: string): Promise<void> {
  for (;;) {
    const holder = await database.call((calls) => calls.readHolder());
    if (holder !== null && (await answers(holder))) throw new ZoneTakenError(database.settings.world);
    if (await database.call((calls) => calls.takeZone(room, holder))) return;
  }
}

/** Opens again each zone whose process has died, without waiting for a player to ask for it. */
export function watchZones(zones: string[], everyMs: number, report: ErrorReporter): void {
  const { READY, SHUTTING_DOWN } = matchMaker.MatchMakerState;

  async function check(zone: string): Promise<void> {
    for (const listing of await matchMaker.query({ name: zone })) {
      if (listing.processId === matchMaker.processId || (await answers(listing.roomId))) continue;
      if (await matchMaker.healthCheckProcessId(listing.processId)) continue;
      // Colyseus leaves these listed for ever, if it first missed the process while it was creating a room.
      await matchMaker.driver.cleanup?.(listing.processId);
      const isOpen = (await matchMaker.query({ name: zone })).length > 0;
      if (isOpen || matchMaker.state !== READY) continue;
      await matchMaker.createRoom(zone, {}).catch((error: ServerError) => {
        // Every process that is left tries, and one is first.
        if (error.code !== CloseCode.unavailable) throw error;
      });
    }
  }

  const timer = setTimeout(async () => {
    if (matchMaker.state === SHUTTING_DOWN) return;
    const due = matchMaker.state === READY ? zones : [];
    await Promise.all(due.map((zone) => check(zone).catch((error: unknown) => report(error, zone))));
    timer.refresh();
  }, everyMs).unref();
}
