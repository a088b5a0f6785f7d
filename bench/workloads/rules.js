import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createWorld } from 'teeming';
import { measureTicks } from '../measure.js';
import { noise } from '../random.js';

const RULES_EACH = 10;
const ENVIRONMENTS = 200;
const ROLES = 50;
const DAY_TICKS = 1200;

/** Each has its hours, and its creatures go when those are over, so the world keeps turning over through the day. */
function ruleFor(i) {
  const from = Math.floor(noise(i, 1) * 24);
  const until = (from + 8) % 24;
  return {
    Environments: [`Env_${Math.floor(i / RULES_EACH)}`],
    DayTimeRange: [from, until],
    Despawn: { DayTimeRange: [until, from] },
    ...(i % 3 === 0 && { LightRanges: { Sunlight: [0, 8] } }),
    NPCs: [0, 1, 2].map((n) => ({
      Id: `Role_${(i + n) % ROLES}`,
      Weight: n + 1,
      ...(n === 0 && { Flock: 'Pack_Small' }),
    })),
  };
}

function writePack(rules) {
  const pack = mkdtempSync(join(tmpdir(), 'teeming-rules-'));
  const folder = join(pack, 'Server/NPC/Spawn/World');
  mkdirSync(folder, { recursive: true });
  for (let i = 0; i < rules; i++) writeFileSync(join(folder, `Rule_${i}.json`), JSON.stringify(ruleFor(i), null, 2));
  return pack;
}

/** The terrain has 200 environments, so only the first 2,000 rules apply anywhere. It is timed from empty, for a day. */
export async function measure({ rules, threads, brief }) {
  const assets = writePack(rules);
  const templates = Object.fromEntries(Array.from({ length: ROLES }, (_, i) => [`Role_${i}`, {}]));
  const start = performance.now();
  await (await createWorld({ assets, templates, threads: 0 })).close();
  const loadMs = performance.now() - start;

  const rows = brief ? 5 : 100;
  const patches = Array.from({ length: ENVIRONMENTS }, (_, i) => ({
    min: [i * 32, 0],
    max: [i * 32 + 32, rows * 32],
    environment: `Env_${i}`,
  }));
  const terrain = { min: [0, 0], max: [ENVIRONMENTS * 32, rows * 32], patches };
  const world = await createWorld({
    seed: 'rules',
    assets,
    templates,
    threads,
    terrain,
    clock: { daySeconds: DAY_TICKS / 20 },
  });
  rmSync(assets, { recursive: true });
  return { ...(await measureTicks(world, { warmUp: 0, ticks: brief ? 20 : DAY_TICKS })), loadMs };
}
