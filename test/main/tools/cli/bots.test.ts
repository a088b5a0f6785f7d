import { expect, onTestFinished, test } from 'vitest';
import type { PlayerInfo, WorldEvent } from '../../../../src/index.ts';
import { ScenarioRunner } from '../../../../src/main/tools/cli/runner.ts';
import { loadScenario } from '../../../../src/main/tools/cli/scenario.ts';
import { distance, only } from '../../../support/world.ts';
import { MEADOW, worldFile } from './support.ts';

/** Runs a world file, and keeps each tick's players. */
async function play(world: object, bots: number, ticks: number) {
  const runner = await ScenarioRunner.open(await loadScenario(worldFile(world), { threads: 0 }), bots);
  onTestFinished(() => runner.world.close());
  const events: WorldEvent[] = [];
  const frames: PlayerInfo[][] = [];
  while (runner.ticks < ticks) {
    events.push(...(await runner.step()).events);
    frames.push(runner.world.players());
  }
  return { events, frames, places: frames.flat().map(({ at }) => at) };
}

const lair = (template: object, at: number[]) => ({
  templates: { Newt: template },
  spawnPoints: [{ name: 'den', template: 'Newt', at }],
});

test('in a maze they keep off the walls, never jump, and reach every corner', async () => {
  const rows = ['...#.......', '.#.#.#####.', '.#.#.#...#.', '.#...#.#...', '.#####.####', '.....#.....'];
  const { frames, places } = await play({ terrain: { rows } }, 4, 1500);
  const columns = new Set(places.map(([x, , z]) => `${Math.floor(x)},${Math.floor(z)}`));
  const open = rows.flatMap((row, z) => row.split('').flatMap((cell, x) => (cell === '.' ? [`${x},${z}`] : [])));
  expect([...columns].filter((column) => !open.includes(column))).toEqual([]);
  expect(columns.size).toBeGreaterThan(open.length * 0.9);
  const strides = frames.slice(1).flatMap((frame, i) => frame.map(({ at }, bot) => distance(at, frames[i][bot].at)));
  expect(Math.max(...strides)).toBeLessThan(0.3);
});

test('they follow steps at negative coordinates, and a wall that is built later', async () => {
  const terrain = {
    min: [-20, -20],
    max: [-4, -4],
    floor: -7,
    patches: [{ min: [-12, -20], max: [-4, -4], floor: -6 }],
  };
  const inputs = [{ tick: 200, type: 'patch', min: [-20, -14], max: [-4, -10], solid: true }];
  const { frames, places } = await play({ terrain, inputs }, 6, 600);
  expect(places.filter(([x, y]) => y !== (x < -12 ? -7 : -6))).toEqual([]);
  const inWall = frames.map((frame) => frame.some(({ at }) => at[2] >= -14 && at[2] < -10));
  expect([inWall.slice(0, 199).includes(true), inWall.slice(199).includes(true)]).toEqual([true, false]);
});

test('only those in a cave fight what lives there', async () => {
  const terrain = { min: [0, 0], max: [8, 8], spans: [{ floor: 62, ceiling: 64 }, { floor: 64 }] };
  const { events, frames } = await play({ terrain, ...lair({ health: 1e6, attackDamage: 0 }, [4, 62, 4]) }, 10, 200);
  const below = frames[0].filter(({ at }) => at[1] === 62).map(({ key }) => key);
  expect(below.length).toBeLessThan(10);
  expect(new Set(only(events, 'damaged').map(({ by }) => by))).toEqual(new Set(below));
});

test.each([
  { director: undefined, site: null },
  { director: { rules: { respawnSeconds: 8 }, sites: [{ id: 'camp', at: [-20, 64, -20] }] }, site: 'camp' },
])('they die and come back, at site $site', async ({ director, site }) => {
  const { events } = await play({ terrain: MEADOW, director, ...lair({ attackDamage: 500 }, [9, 64, 9]) }, 1, 400);
  expect(only(events, 'playerSpawned')[0]).toMatchObject({ player: 'bot-1', site });
  expect(only(events, 'refused')).toEqual([]);
});

test('with no terrain they wait, and walk once a chunk is loaded', async () => {
  const chunk = { at: [-3, 2], palette: [{ floor: 10 }], columns: Array(1024).fill(0) };
  const { places } = await play({ inputs: [{ tick: 50, type: 'loadChunk', chunk }] }, 1, 200);
  expect(new Set(places.slice(0, 49).map(String)).size).toBe(1);
  expect(places.slice(49).filter(([x, y]) => y !== 10 || x < -96 || x >= -64)).toEqual([]);
  expect(new Set(places.map(String)).size).toBeGreaterThan(20);
});
