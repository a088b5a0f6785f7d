import seedrandom from 'seedrandom';
import { expect, test } from 'vitest';
import type { Input } from '../../../../src/index.ts';
import { isLong } from '../../../support/long.ts';
import { Solids } from '../../../support/mesh.ts';
import { distance, stage } from '../../../support/world.ts';

const SIDE = 44;
const TICKS = 400;
/** Level 18 has a narrow flight of stairs, and 20 has one ramp inside another. */
const SEEDS = isLong ? Array.from({ length: 24 }, (_, i) => i) : [18, 20];
const HUNTER = { detectionRange: 14, maxChaseDistance: 25, attackDamage: 0, health: 1000 };
const TEMPLATES = {
  Wolf: { ...HUNTER, width: 1, height: 2 },
  Ogre: { ...HUNTER, width: 2.5, height: 3 },
  Hare: { width: 0.5, height: 0.5, stepHeight: 0.5, whenHit: 'flee', health: 1000 },
  Bat: { ...HUNTER, width: 1, height: 2, moves: ['fly'], flyHeight: [1, 4] },
};

/** Walls, crates, ramps, stairs and decks, thrown down anyhow. It crosses the border between two tiles of the bake. */
function randomLevel(random) {
  const between = (low, high) => low + random() * (high - low);
  const level = new Solids().floor(SIDE);
  for (let i = 0; i < 14; i++) {
    const [x, z, height] = [between(0, SIDE - 16), between(0, SIDE - 8), between(2.5, 5)];
    const [long, wide] = [between(6, 10), between(2, 8)];
    const kind = Math.floor(random() * 5);
    if (kind === 0) level.box([x, 0, z], random() < 0.5 ? [x + long, height, z + 0.4] : [x + 0.4, height, z + wide]);
    else if (kind === 1) level.box([x, 0, z], [x + wide, between(0.2, 3), z + wide]);
    else {
      if (kind === 2) level.stairs([x, 0, z], [x + long, height, z + wide], Math.ceil(height / between(0.2, 0.8)));
      else level.box([x, 0, z], [x + long, height, z + wide], 0.01);
      level.box([x + long, height - 0.3, z], [x + long + 6, height, z + wide]);
    }
  }
  return level;
}

/** Players jump about, and hit and push creatures. */
function inputsAt(seed, tick, level: Solids): Input[] {
  const random = seedrandom(`${seed} ${tick}`);
  const player = `p${Math.floor(random() * 3)}`;
  const creature = 1 + Math.floor(random() * 32);
  const [x, z] = [random() * SIDE, random() * SIDE];
  const at = [x, level.topAt(x, z), z];
  if (tick <= 3) return [{ type: 'join', player: `p${tick - 1}`, at }];
  if (tick % 25 === 0) return [{ type: 'move', player, at }];
  if (tick % 15 === 0) return [{ type: 'push', creature, offset: [random() * 8 - 4, 0, random() * 8 - 4] }];
  return tick % 7 === 0 ? [{ type: 'hit', creature, by: player, damage: 1 }] : [];
}

test.each(SEEDS)(
  'on random level %i no body is where it cannot be, and the hash holds',
  async (seed) => {
    const level = randomLevel(seedrandom(String(seed)));
    const options = {
      seed,
      terrain: { mesh: level.mesh },
      templates: TEMPLATES,
      spawnPoints: Object.keys(TEMPLATES).map((name) => ({
        name,
        template: name,
        min: [0, 0],
        max: [SIDE, SIDE],
        count: 8,
      })),
    };
    const inline = await stage(options);
    const others = [await stage({ ...options, threads: 2, regionSize: 32 })];
    const faults = [];
    let places = new Map();
    let walked = 0;
    for (let tick = 1; tick <= TICKS; tick++) {
      for (const scene of [inline, ...others]) await scene.step(...inputsAt(seed, tick, level));
      if (tick === TICKS / 2) others.push(await stage({ ...options, restore: await inline.world.save() }));
      const creatures = inline.world.creatures();
      for (const { id, template, at, state } of creatures) {
        const { width, height } = TEMPLATES[template];
        const step = distance(at, places.get(id) ?? at);
        walked += Math.min(1, step);
        const fault = (what) => faults.push({ what, tick, id, template, state, at });
        if (template !== 'Bat' && level.gapToSurface(at) > 0.25) fault('off the surface');
        if (at[1] < -0.25 || level.touches(at, 0.3, height - 0.3)) fault('in a solid');
        // Above the steps that may lie round its feet.
        if (template === 'Ogre' && level.touches(at, 2.2, height - 0.3, width / 4)) fault('against a wall');
      }
      places = new Map(creatures.map(({ id, at }) => [id, at]));
    }
    expect(faults.slice(0, 5)).toEqual([]);
    expect(walked).toBeGreaterThan(300);
    expect(inline.seen('attack').length).toBeGreaterThan(5);
    expect(others.map(({ world }) => world.hash())).toEqual([inline.world.hash(), inline.world.hash()]);
  },
  60_000,
);
