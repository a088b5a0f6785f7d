/** The game: two zones, a gate in each, a dog for each player, and chat. Nothing here knows how many processes there are. */
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { GATE_RADIUS, isSolid, LAIRS, MAPS, SIZE } from './page/maps.js';

const timers = { respawnTimerMs: 20_000, bodyRemoveTimerMs: 4000, maxChaseDistance: 16 };
const templates = {
  Dog: { ...timers, health: 80, attackDamage: 4, speedRun: 7 },
  Hare: { ...timers, health: 20, experience: 35, whenHit: 'flee', speedRun: 3.5 },
  Boar: { ...timers, health: 50, experience: 60, attackDamage: 6, attackIntervalMs: 1500 },
  Wolf: { ...timers, health: 60, experience: 90, attackDamage: 7, detectionRange: 6, helpRange: 5, roamRadius: 4 },
  Bones: { ...timers, health: 70, experience: 120, attackDamage: 9, detectionRange: 7, roamRadius: 4 },
  Wight: { ...timers, health: 400, experience: 900, detectionRange: 8, roamRadius: 2, spellIds: ['Chill'] },
};
const spells = { Chill: { damage: 22, range: 9, castMs: 1200, cooldownMs: 5000, applies: 'chilled' } };
const effects = { chilled: { durationMs: 3000, speedFactor: 0.4 } };
const damage = ({ amount, random }) => (random() < 0.1 ? { amount: 2 * amount, tag: 'critical' } : amount);

function zone(name, dwellers) {
  const map = MAPS[name];
  const row = (j) => Array.from({ length: SIZE }, (_, i) => (isSolid(map, i, j) ? '#' : '.')).join('');
  const spawnPoints = dwellers.map(([template, count], i) => {
    const [x, south] = LAIRS[name][i];
    return { name: `lair ${i}`, template, count, at: [x, 64, south], radius: 2 };
  });
  const terrain = { rows: Array.from({ length: SIZE }, (_, j) => row(j)) };
  return {
    entrance: map.entrance,
    world: { seed: name, viewRadius: 26, terrain, templates, spells, effects, damage, spawnPoints },
  };
}

/** Names that look the same are made the same, and one with nothing to see is refused. */
const nameSchema = z
  .string()
  .transform((name) => name.normalize().replace(/\s+/g, ' ').trim())
  .pipe(
    z
      .string()
      .regex(/^[^#\p{Cc}]{1,16}$/u)
      .regex(/[^\s\p{Default_Ignorable_Code_Point}]/u),
  );
const guestSchema = z.object({ name: nameSchema, secret: z.string().trim().min(16).max(200) });

/** A dog comes through the gate with its owner, so only a player who has none gets one. */
export function giveDog({ world }, player) {
  const at = world.player(player)?.at;
  if (!at || world.creaturesNear(at, SIZE).some(({ owner }) => owner === player)) return;
  world.send({ type: 'spawn', template: 'Dog', at, owner: player });
}

export const game = {
  zones: {
    meadow: zone('meadow', [
      ['Hare', 6],
      ['Hare', 5],
      ['Boar', 3],
      ['Wolf', 3],
      ['Wolf', 4],
    ]),
    barrow: zone('barrow', [
      ['Bones', 4],
      ['Bones', 4],
      ['Wight', 1],
    ]),
  },

  // There are no accounts here: a browser keeps a secret, and only that secret gives its player's key.
  authenticate(_token, options) {
    const { data: guest } = guestSchema.safeParse(options);
    return guest && `${guest.name}#${createHash('sha256').update(guest.secret).digest('base64url').slice(0, 16)}`;
  },

  players: { speed: 7, attackDamage: ({ level }) => 8 + 4 * level, attackIntervalMs: 400, respawnMs: 3000 },
  snapshotEveryMs: 5000,

  messages: {
    say: {
      schema: z.string().trim().min(1).max(80),
      handle: (room, player, text) => room.broadcast('said', { player, text }),
    },
  },

  onTick(room, { tick }) {
    const { gate } = MAPS[room.roomName];
    for (const { key, at, alive } of room.world.players()) {
      if (!alive) continue;
      const isInGate = Math.hypot(at[0] - gate.at[0], at[2] - gate.at[1]) < GATE_RADIUS;
      if (isInGate) void room.travel(key, gate.to, gate.arriveAt);
      else if (tick % 20 === 0) room.world.send({ type: 'heal', player: key, amount: 2 });
    }
  },
};
