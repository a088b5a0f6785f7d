import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@colyseus/sdk';
import { onTestFinished, vi } from 'vitest';
import { createMirror } from '../../../../dist/client.js';

export const until = (check) => vi.waitUntil(check, { timeout: 90_000, interval: 10 });

/** A real client on one connection, which holds what it is told and nothing else. */
export async function connect(url, zone, player, options = {}) {
  const client = new Client(url);
  client.http.authToken = player;
  const room = await client.joinOrCreate(zone, options);
  room.reconnection.enabled = false;
  const closed = new Promise((resolve) => room.onLeave((code, reason) => resolve({ code, reason })));
  const messages = [];
  const all = (type) => messages.filter(([its]) => its === type).map(([, message]) => message);
  const mirror = createMirror();
  const held = { mirror, creatures: mirror.creatures, players: new Map(), self: null, welcome: null, farewell: null };
  void closed.then((farewell) => (held.farewell = farewell));
  room.onMessage('*', (type, message) => {
    if (type === 'welcome') held.welcome = message;
    if (type !== 'update') return void messages.push([type, message]);
    const { feed, players = [], playersLeft = [], self, receipt } = message;
    for (const event of feed ? mirror.apply(feed) : []) messages.push([event.type, event]);
    for (const key of playersLeft) held.players.delete(key);
    for (const player of players) held.players.set(player.key, player);
    held.self = self ?? held.self;
    if (receipt) room.send('receipt', receipt);
  });
  onTestFinished(() => room.connection.close());

  /** Sends a message, and gives the next of the type that answers it. */
  async function ask(type, message, answer = 'refused') {
    const before = all(answer).length;
    room.send(type, message);
    return (await until(() => all(answer).length > before && all(answer)))[before];
  }

  await until(() => held.self || held.farewell);
  return Object.assign(held, { room, closed, all, ask });
}

/** Does as the docs say: tries each door until one answers, and goes where it is sent. */
export async function enter(doors, zone, player, options?) {
  for (let tries = 0; ; tries++) {
    const client = await connect(doors[tries % doors.length], zone, player, options).catch((error) => {
      if (tries > 600) throw error;
    });
    if (client?.self) return client;
    if (client?.farewell.code === 4300) zone = client.farewell.reason;
    else await sleep(100);
  }
}

export const progressOf = ({ welcome, self }) => [welcome.zone, self.level, self.experience];
