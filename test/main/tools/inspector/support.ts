import { type IncomingHttpHeaders, request } from 'node:http';
import { onTestFinished } from 'vitest';
import type { WorldOptions } from '../../../../src/index.ts';
import { type GroundReport, type Match, unpackFrame, unpackTile } from '../../../../src/main/queries/map/protocol.ts';
import type { InspectorOptions } from '../../../../src/main/world/inspector-types.ts';
import { checkOptions } from '../../../../src/main/tools/inspector/options.ts';
import { serveSession } from '../../../../src/main/tools/inspector/server.ts';
import type { Session } from '../../../../src/main/tools/inspector/session.ts';
import { yard } from '../../../support/mesh.ts';
import { stage } from '../../../support/world.ts';

export const WHOLE = { minX: -128, minZ: -128, maxX: 128, maxZ: 128 };

/** `fetch` would not send a Host header of ours. */
export function send(url: string, path: string, headers: Record<string, string> = {}, method = 'GET') {
  const { hostname, port } = new URL(url);
  return new Promise<{ status: number; headers: IncomingHttpHeaders; body: Buffer; text: string }>(
    (resolve, reject) => {
      request({ hostname, port, path, headers, method, agent: false }, (response) => {
        response.toArray().then((chunks) => {
          const body = Buffer.concat(chunks);
          resolve({ status: response.statusCode!, headers: response.headers, body, text: body.toString() });
        }, reject);
      })
        .on('error', reject)
        .end();
    },
  );
}

export const pathOf = (name: string, query: object) => `/${name}?q=${encodeURIComponent(JSON.stringify(query))}`;

/** Asks what the page would. */
export function clientOf(url: string) {
  async function ask(name: string, query: object, method = 'GET') {
    const { status, body, text } = await send(url, pathOf(name, query), {}, method);
    if (status !== 200) throw new Error(`${status} ${text}`);
    return new Uint8Array(body).buffer;
  }
  return {
    ask,
    frame: async (query = {}) => unpackFrame(await ask('frame', { ...WHOLE, ...query })),
    tile: async (query: object) => unpackTile(await ask('tile', query)),
    ground: async (query: object) => JSON.parse(new TextDecoder().decode(await ask('ground', query))) as GroundReport,
    find: async (text: string) => JSON.parse(new TextDecoder().decode(await ask('find', { text }))) as Match,
    control: (query: object) => ask('control', query, 'POST'),
  };
}

export async function inspected(options: WorldOptions = {}, inspectorOptions?: InspectorOptions) {
  const staged = await stage(options);
  const inspector = await staged.world.inspect(inspectorOptions);
  return { ...staged, inspector, url: inspector.url, ...clientOf(inspector.url) };
}

/** Serves a session as the command does. */
export async function served(session: Session) {
  const { listening, close } = serveSession(session, checkOptions());
  onTestFinished(close);
  const { url } = await listening;
  return { url, ...clientOf(url) };
}

/** A meadow with a wall, a pond and a cave, and one of each placed thing. */
export const GLADE: WorldOptions = {
  terrain: {
    min: [-64, -64],
    max: [64, 64],
    environment: 'Meadow',
    block: 'Turf',
    patches: [
      { min: [10, -20], max: [12, -10], solid: true },
      { min: [-40, 20], max: [-20, 40], floor: 62, environment: 'Pond', fluid: { tag: 'Water', depth: 2 } },
      { min: [30, 30], max: [50, 50], spans: [{ floor: 50, ceiling: 55, environment: 'Cave' }, { floor: 64 }] },
    ],
  },
  worldSpawns: { perChunk: 0 },
  autoBeacons: false,
  templates: {
    Ox: { health: 200, roamRadius: 0, respawnTimerMs: 10_000, bodyRemoveTimerMs: 5000 },
    Wolf: { groups: ['Beast'] },
  },
  rules: {
    world: { Bats: { Environments: ['Cave'], NPCs: [{ Id: 'Wolf' }] } },
    markers: { Lair: { NPCs: [{ Name: 'Wolf' }], ManualTrigger: true, ExclusionRadius: 7 } },
    beacons: { Howl: { Environments: [], NPCs: [{ Id: 'Wolf' }], SpawnRadius: 6, BeaconRadius: 9 } },
    suppression: { Bell: { SuppressionRadius: 12, SuppressedGroups: ['Beast'] } },
  },
  spawnPoints: [{ name: 'stall', template: 'Ox', at: [0.5, 64, 0.5], radius: 0 }],
  markers: [{ name: 'den', rule: 'Lair', at: [-30, 64, -30] }],
  beacons: [{ name: 'cairn', rule: 'Howl', at: [40, 64, -40] }],
  suppressors: [{ name: 'chapel', rule: 'Bell', at: [-40, 64, -5] }],
};

export const herd = (count: number): WorldOptions => ({
  templates: { Ox: {} },
  spawnPoints: [{ name: 'west', template: 'Ox', min: [-128, -128], max: [0, 128], count }],
});

/** A witch at the origin, who sets the ground on fire. */
export const COVEN: WorldOptions = {
  effects: { hex: { durationMs: 600_000, speedFactor: 0.5 }, ward: { durationMs: 600_000, damageTakenFactor: 0.5 } },
  spells: { fire: { damage: 1, range: 14, cooldownMs: 60_000, radius: 3, lingerMs: 60_000 } },
  templates: { Witch: { detectionRange: 12, roamRadius: 0, keepDistance: 7, spellIds: ['fire'] } },
  spawnPoints: [{ name: 'hut', template: 'Witch', at: [0.5, 64, 0.5], radius: 0 }],
};

/** Twenty wolves, and the inputs that hit them all. */
export const PACK: WorldOptions = {
  templates: { Wolf: { health: 100 } },
  spawnPoints: [{ name: 'pack', template: 'Wolf', at: [0, 64, 0], radius: 20, count: 20 }],
};
export const hitAll = (damage: number) =>
  Array.from({ length: 20 }, (_, i) => ({ type: 'hit', creature: i + 1, by: 'ada', damage }) as const);

/** A mesh with an ox on its deck, another under it, and a ladder between them. */
export const YARD: WorldOptions = {
  terrain: {
    environment: 'Meadow',
    mesh: {
      ...yard().mesh,
      parts: [{ min: [14, 3.9, 0], max: [30, 5, 30], environment: 'Deck', block: 'Snow' }],
      links: [{ name: 'rungs', kind: 'ladder', from: [21.5, 0, 10], to: [19, 4, 10] }],
    },
  },
  templates: { Ox: { roamRadius: 0 } },
  spawnPoints: [
    { name: 'above', template: 'Ox', at: [17, 4, 14], radius: 0 },
    { name: 'below', template: 'Ox', at: [17, 0, 14], radius: 0 },
  ],
};

export const WINGS_AND_FINS: WorldOptions = {
  terrain: GLADE.terrain,
  templates: { Crow: { moves: ['fly'], flyHeight: [5, 7] }, Pike: { moves: ['swim'], height: 1 } },
};
