/** How many bytes a message takes. Colyseus encodes each as it sends it, and does not tell the length. */
import { getMessageBytes, Protocol } from '@colyseus/core';
import type { ZoneUpdate } from './protocol.ts';

/** What MessagePack makes of each part of an update, apart from the feed's own bytes, keys and numbers. */
const BYTES = { update: 16, feed: 7, receipt: 13, players: 9, player: 26 };

const sizeOfNumber = (value: number): number =>
  !Number.isInteger(value) ? 9 : value < 0x80 ? 1 : value < 0x100 ? 2 : value < 0x10000 ? 3 : 5;

/** The length of a message, as Colyseus encodes it. */
export function sizeOf(type: string | number, message: unknown, isBytes: boolean): number {
  if (!isBytes) return getMessageBytes.raw(Protocol.ROOM_DATA, type, message).length;
  return getMessageBytes.raw(Protocol.ROOM_DATA_BYTES, type).length + (message as Uint8Array).length;
}

/**
 * The same for an update, to within a few bytes. Every client gets one in every tick, so the usual parts are added up,
 * which spares encoding them twice.
 */
export function sizeOfUpdate(update: ZoneUpdate): number {
  const { tick, feed, players, receipt } = update;
  if (update.self || update.playersLeft) return sizeOf('update', update, false);
  let size = BYTES.update + sizeOfNumber(tick) + (feed ? BYTES.feed + feed.length : 0) + (receipt ? BYTES.receipt : 0);
  if (!players) return size;
  for (const { key, at } of players) {
    size += BYTES.player + key.length;
    for (const value of at) size += sizeOfNumber(value);
  }
  return size + BYTES.players;
}
