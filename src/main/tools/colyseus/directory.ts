/**
 * The ids of each zone's rooms, kept in the presence. Colyseus's Redis driver can look a room up by name, but once that
 * has failed it fails for good, and so zones are looked up by id.
 */
import { type IRoomCache, matchMaker } from '@colyseus/core';

const keyOf = (zone: string): string => `teeming:zone:${zone}`;

export async function listRoom(zone: string, roomId: string): Promise<void> {
  await matchMaker.presence.hset(keyOf(zone), roomId, '1');
}

export async function unlistRoom(zone: string, roomId: string): Promise<void> {
  await matchMaker.presence.hdel(keyOf(zone), roomId);
}

export async function roomIdsOf(zone: string): Promise<string[]> {
  return Object.keys((await matchMaker.presence.hgetall(keyOf(zone))) ?? {});
}

/** Has the matchmaker find these zones here. The set may grow. */
export function useDirectoryFor(zones: ReadonlySet<string>): void {
  const { driver } = matchMaker;
  const findOne = driver.findOne.bind(driver);
  driver.findOne = async (conditions, sortOptions) => {
    if (!zones.has(conditions.name!)) return findOne(conditions, sortOptions);
    const rooms = await matchMaker.findRoomsByIds(await roomIdsOf(conditions.name!));
    const fields = Object.entries(conditions) as [keyof IRoomCache, unknown][];
    return [...rooms.values()].find((room) => fields.every(([field, value]) => room[field] === value))!;
  };
}
