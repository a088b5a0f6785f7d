/** Which room runs a zone. Colyseus and the store both say who is alive, and the store lets only one room write. */
import { matchMaker } from '@colyseus/core';
import type { DatabaseClient } from '../../database/client.ts';
import { roomIdsOf, unlistRoom } from './directory.ts';

/** Time for a zone that is alive to write twice, even if it or the store pauses for three seconds. */
const TAKEOVER_MS = 5000;

/** Thrown to a second room for a zone, which a client may ask for at any time. */
export class ZoneTakenError extends Error {
  constructor(zone: string) {
    super(`The zone ${zone} is open in another room`);
  }
}

function answers(roomId: string, withinMs?: number): Promise<boolean> {
  return matchMaker.remoteRoomCall<{ answerRollCall(): void }>(roomId, 'answerRollCall', [], withinMs).then(
    () => true,
    () => false,
  );
}

/** A quick look, which spares the store from clients who ask for more rooms. */
export async function isOpen(zone: string): Promise<boolean> {
  const listed = await matchMaker.findRoomsByIds(await roomIdsOf(zone));
  return (await Promise.all(Array.from(listed.keys(), (roomId) => answers(roomId)))).includes(true);
}

/** Takes the zone if nobody holds it, or if its holder neither answers nor writes. Returns whether it had a holder. */
export async function takeZone(database: DatabaseClient, room: string): Promise<boolean> {
  const countWrites = (): Promise<number> => database.call((calls) => calls.countWrites());
  for (;;) {
    const holder = await database.call((calls) => calls.readHolder());
    if (holder !== null) {
      const writes = await countWrites();
      // One that has only lost Redis still serves its players.
      const isAlive = (await answers(holder, TAKEOVER_MS)) || (await countWrites()) !== writes;
      if (isAlive) throw new ZoneTakenError(database.settings.world);
    }
    if (await database.call((calls) => calls.takeZone(room, holder))) return holder !== null;
  }
}

/** Opens a zone again when its process has died, without waiting for a player to ask for it. */
export function watchZone(zone: string, everyMs: number, report: (error: unknown) => void): void {
  const { READY, SHUTTING_DOWN } = matchMaker.MatchMakerState;

  async function check(roomId: string): Promise<void> {
    if (matchMaker.getLocalRoomById(roomId) || (await answers(roomId))) return;
    const listing = (await matchMaker.findRoomsByIds([roomId])).get(roomId);
    // The health check stops Colyseus from making rooms in a process that is gone.
    const [isAlive] = await Promise.all([
      answers(roomId),
      listing && matchMaker.healthCheckProcessId(listing.processId),
    ]);
    if (isAlive) return;
    await Promise.all([unlistRoom(zone, roomId), matchMaker.driver.remove(roomId)]);
    if ((await isOpen(zone)) || matchMaker.state !== READY) return;
    await matchMaker.createRoom(zone, {}).catch((error: Error) => {
      // Every process that is left tries, and one is first. Only the message crosses between processes.
      if (error.message !== new ZoneTakenError(zone).message) throw error;
    });
  }

  const timer = setTimeout(async () => {
    if (matchMaker.state === SHUTTING_DOWN) return;
    try {
      if (matchMaker.state === READY) await Promise.all((await roomIdsOf(zone)).map(check));
    } catch (error) {
      report(error);
    }
    timer.refresh();
  }, everyMs).unref();
}
