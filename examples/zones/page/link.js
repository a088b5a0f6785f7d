/** Stays connected to whichever zone the player is in, and keeps a copy of what it is shown. */
import { Client } from '@colyseus/sdk';
import { createMirror } from 'teeming/client';

const ELSEWHERE = 4300;
const REPLACED = 4301;
/** Why to stop, by the code of a refusal or of a closing. */
const ENDINGS = {
  525: 'The server does not accept that name or character code.',
  [REPLACED]: 'You are playing in another tab.',
  4302: 'The server has closed a connection that sent too much, or fell behind.',
  4304: 'The game has removed you.',
};
const RETRY_MS = 500;
const JOIN_MS = 6000;
/** A zone sends an update at least once a second. */
const SILENT_MS = 3000;
const GIVE_UP_MS = 6000;

const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let servers = [location.host];
const learn = (addresses) => (servers = [...new Set([location.host, ...addresses])]);
// A zone sends this list too, so a failure here costs nothing.
fetch('servers')
  .then(async (response) => learn(await response.json()))
  .catch(() => {});

/** Calls `on` with `joined`, `silent`, `heard`, `lost`, and the type of each event. Resolves to why it has stopped. */
export async function stayConnected(credentials, on) {
  let zone = 'meadow';
  let hasLateJoin = false;
  for (let failures = 0; ;) {
    const client = new Client(`${location.protocol}//${servers[failures % servers.length]}`);
    const joining = client.joinOrCreate(zone, credentials);
    const { room, error } = await Promise.race([
      joining.then(
        (joined) => ({ room: joined }),
        (thrown) => ({ error: thrown }),
      ),
      wait(JOIN_MS).then(() => ({})),
    ]);
    if (!room && !error) {
      hasLateJoin = true;
      joining.then(abandon, () => {});
    }
    const { code, reason } = room ? await attend(room, on) : (error ?? {});
    if (code === ELSEWHERE) {
      zone = reason;
      continue;
    }
    // A join that was given up may still arrive, and replace the one after it.
    if (code === REPLACED && hasLateJoin) hasLateJoin = false;
    else if (ENDINGS[code]) return ENDINGS[code];
    failures++;
    on('lost');
    await wait(RETRY_MS);
  }
}

function abandon(room) {
  room.reconnection.enabled = false;
  room.removeAllListeners();
  room.connection.close();
}

function attend(room, on) {
  // The zone may open again in another process, so the page joins afresh.
  room.reconnection.enabled = false;
  const scene = { room, mirror: createMirror(), players: new Map(), self: null };
  const timers = [];
  const ended = new Promise((resolve) => {
    function expectUpdate() {
      timers.splice(0).forEach(clearTimeout);
      timers.push(
        setTimeout(() => on('silent'), SILENT_MS),
        setTimeout(resolve, GIVE_UP_MS, {}),
      );
    }
    expectUpdate();
    room.onLeave((code, reason) => resolve({ code, reason }));
    room.onMessage('welcome', (welcome) => on('joined', Object.assign(scene, welcome)));
    room.onMessage('servers', learn);
    room.onMessage('*', on);
    room.onMessage('update', (update) => {
      expectUpdate();
      on('heard');
      try {
        for (const event of apply(scene, update)) on(event.type, event);
      } catch (error) {
        // The mirror has missed a message. A new join starts it afresh.
        resolve({});
        throw error;
      }
    });
  });
  return ended.finally(() => {
    timers.forEach(clearTimeout);
    abandon(room);
  });
}

/** Returns the update's events. */
function apply(scene, { feed, players = [], playersLeft = [], self, receipt }) {
  if (receipt) scene.room.send('receipt', receipt);
  for (const key of playersLeft) scene.players.delete(key);
  for (const player of players)
    scene.players.set(player.key, Object.assign(scene.players.get(player.key) ?? {}, player));
  scene.self = self ?? scene.self;
  return feed ? scene.mirror.apply(feed) : [];
}
