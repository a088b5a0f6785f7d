/** Stays connected to whichever zone the player is in, and keeps a copy of what it is shown. */
const ELSEWHERE = 4300;
const REPLACED = 4301;
const RETRY_MS = 500;

/** `on` is called with `joined`, `lost`, `replaced`, and the type of each message. */
export async function stayConnected(credentials, on) {
  const doors = [location.host, ...(await (await fetch('doors')).json())];
  let zone = 'meadow';
  for (let failures = 0; ;) {
    const client = new Colyseus.Client(`${location.protocol}//${doors[failures % doors.length]}`);
    const room = await client.joinOrCreate(zone, credentials).catch(() => null);
    if (!room) failures++;
    const [code, reason] = room ? await attend(room, on) : [];
    if (code === REPLACED) return on('replaced');
    if (code === ELSEWHERE) {
      zone = reason;
      continue;
    }
    on('lost');
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

function attend(room, on) {
  const scene = { room, creatures: new Map(), players: new Map(), self: null };
  room.onMessage('welcome', (welcome) => on('joined', Object.assign(scene, welcome)));
  room.onMessage('update', (update) => apply(scene, update));
  room.onMessage('*', on);
  return new Promise((resolve) => room.onLeave((...farewell) => resolve(farewell)));
}

function apply(scene, { entered = [], changed = [], left = [], players = [], playersLeft = [], self }) {
  for (const id of left) scene.creatures.delete(id);
  for (const creature of entered) scene.creatures.set(creature.id, creature);
  for (let i = 0; i < changed.length; i += 7) {
    const [id, x, y, z, yaw, health, state] = changed.slice(i, i + 7);
    const fields = { at: [x / 100, y / 100, z / 100], yaw: yaw / 100, health, state: scene.states[state] };
    Object.assign(scene.creatures.get(id), fields);
  }
  for (const key of playersLeft) scene.players.delete(key);
  for (const player of players)
    scene.players.set(player.key, Object.assign(scene.players.get(player.key) ?? {}, player));
  scene.self = self ?? scene.self;
}
