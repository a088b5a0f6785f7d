/**
 * How far behind one client is. Colyseus does not tell how much a socket holds, and each transport buffers in its own
 * way, so the zone counts what it sends and asks the client for receipts.
 */
import { randomInt } from 'node:crypto';
import type { Client } from '@colyseus/core';
import { sizeOf, sizeOfUpdate } from './message-size.ts';
import type { ZoneUpdate } from './protocol.ts';

/** A client has this long to send a receipt, however much it was sent at once. */
const GRACE_SECONDS = 2;
const MAX_RECEIPT = 0x7fff_ffff;

export interface Traffic {
  sentBytes: number;
}

export class Outbox {
  private readonly traffic: Traffic;
  private readonly maxBytes: number;
  private readonly sendUncounted: Client['send'];
  private sentBytes = 0;
  private readBytes = 0;
  /** The number is random, so that only a client that has read that far knows it. */
  private awaited: { receipt: number; sentBytes: number; tick: number } | null = null;
  private askedTick = -Infinity;

  /** It counts what the game sends to this client too. */
  constructor(client: Client, traffic: Traffic, maxBytes: number) {
    this.traffic = traffic;
    this.maxBytes = maxBytes;
    const [send, sendBytes] = [client.send.bind(client), client.sendBytes.bind(client)];
    this.sendUncounted = send;
    client.send = (type, ...rest) => {
      this.count(sizeOf(type as string, rest[0], false));
      send(type, ...rest);
    };
    client.sendBytes = (type, bytes, options) => {
      this.count(sizeOf(type, bytes, true));
      sendBytes(type, bytes, options);
    };
  }

  sendUpdate(update: ZoneUpdate): void {
    this.count(sizeOfUpdate(update));
    this.sendUncounted('update', update);
  }

  count(bytes: number): void {
    this.sentBytes += bytes;
    this.traffic.sentBytes += bytes;
  }

  /** The receipt to ask for in this tick's update: each second, and sooner if much has been sent. */
  ask(tick: number, tickRate: number): number | undefined {
    const isUrgent = !this.awaited && this.sentBytes - this.readBytes > this.maxBytes / 4;
    if (!isUrgent && tick - this.askedTick < tickRate) return undefined;
    this.askedTick = tick;
    return (this.awaited ??= { receipt: randomInt(1, MAX_RECEIPT), sentBytes: this.sentBytes, tick }).receipt;
  }

  /** Returns whether that was the receipt that it waited for. */
  confirm(receipt: unknown): boolean {
    if (!this.awaited || receipt !== this.awaited.receipt) return false;
    this.readBytes = this.awaited.sentBytes;
    this.awaited = null;
    return true;
  }

  isBehind(tick: number, tickRate: number): boolean {
    const isOverdue = this.awaited !== null && tick - this.awaited.tick > GRACE_SECONDS * tickRate;
    return isOverdue && this.sentBytes - this.readBytes > this.maxBytes;
  }
}
