import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HALF_TURN, Point, yawOf } from '../../../src/shared/base/geometry.ts';
import { Grid } from '../../../src/shared/base/grid.ts';
import { Memory } from '../../../src/shared/base/memory.ts';
import { NumberMap } from '../../../src/shared/base/number-map.ts';
import { Dice } from '../../../src/shared/base/random.ts';
import { secondsToTicks } from '../../../src/shared/base/time.ts';

test('a table keeps its rows as it grows, new rows are zero, and another thread catches up', () => {
  const columns = { wide: Float64Array, narrow: Uint8Array, middle: Int32Array };
  const memory = new Memory();
  const table = memory.table('things', columns, 400_000);
  const otherMemory = new Memory(memory.buffers);
  const other = otherMemory.table('things', columns, 400_000);
  let stale = false;
  for (let row = 0; row < 200_000; row++) {
    memory.reserve(table, row + 1);
    stale ||= table.wide[row] + table.narrow[row] + table.middle[row] !== 0;
    [table.wide[row], table.narrow[row], table.middle[row]] = [row + 0.5, 255, -row - 1];
  }
  expect(stale).toBe(false);
  otherMemory.adopt(memory.movedSince(0)!);
  otherMemory.refresh();
  for (const row of [0, 63, 64, 4999, 199_999]) {
    expect([other.wide[row], other.narrow[row], other.middle[row]]).toEqual([row + 0.5, 255, -row - 1]);
  }
});

test('a NumberMap behaves as a Map does', () => {
  const key = fc.oneof(
    fc.integer({ min: 1, max: 60 }),
    fc.integer({ min: 1, max: 20 }).map((n) => n * 2 ** 40),
  );
  const property = fc.property(
    fc.array(fc.tuple(key, fc.option(fc.nat())), { maxLength: 400, size: 'max' }),
    (steps) => {
      const [map, model] = [new NumberMap(new Memory(), 'map', 100), new Map<number, number>()];
      for (const [id, value] of steps) {
        for (const each of [map, model]) {
          if (value === null) each.delete(id);
          else each.set(id, value);
        }
      }
      expect(map.size).toBe(model.size);
      expect(steps.map(([id]) => map.get(id))).toEqual(steps.map(([id]) => model.get(id) ?? -1));
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a grid finds each row in range once, and none that was removed', () => {
  const place = fc.oneof(fc.integer({ min: -200, max: 200 }), fc.integer({ min: -1e6, max: 1e6 }));
  const property = fc.property(
    fc.array(fc.tuple(place, place), { size: 'max', maxLength: 200 }),
    fc.nat(400),
    (places, radius) => {
      const points = {
        x: Float64Array.from(places, ([x]) => x + 0.5),
        z: Float64Array.from(places, ([, z]) => z + 0.5),
      };
      const grid = new Grid(new Memory(), 'grid', points, 200);
      places.forEach((_, row) => grid.insert(row));
      places.forEach((_, row) => row % 3 === 0 && grid.remove(row));
      const found = [...grid.around({ x: 10, z: -10 }, radius)];
      const wanted = [...places.keys()].filter(
        (row) => row % 3 !== 0 && Math.hypot(points.x[row] - 10, points.z[row] + 10) <= radius,
      );
      expect(found).toEqual(expect.arrayContaining(wanted));
      expect(new Set(found.filter((row) => row % 3 !== 0)).size).toBe(found.length);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a crowded cell of a grid stays whole as rows come and go in any order', () => {
  const property = fc.property(fc.array(fc.nat(15), { size: 'max', maxLength: 200 }), (turns) => {
    const grid = new Grid(new Memory(), 'grid', { x: new Float64Array(16), z: new Float64Array(16) }, 16);
    const rows = new Set<number>();
    for (const row of turns) {
      if (rows.delete(row)) grid.remove(row);
      else {
        rows.add(row);
        grid.insert(row);
      }
      expect(new Set(grid.around({ x: 0, z: 0 }, 1))).toEqual(rows);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('a draw depends on each part of its address, and neighbouring addresses are unrelated', () => {
  const dice = new Dice([1, 2]);
  const draws = [dice.at(5, 7, 1), new Dice([1, 3]).at(5, 7, 1)].map((each) => each.bits());
  for (const [tick, who, purpose] of [
    [7, 5, 1],
    [6, 7, 1],
    [5, 7, 2],
    [5, 7 + 2 ** 32, 1],
  ])
    draws.push(dice.at(tick, who, purpose).bits());
  expect(new Set(draws).size).toBe(6);
  expect(dice.at(5, 7, 1).bits()).toBe(draws[0]);

  const cells = Array(64).fill(0);
  for (let id = 1; id <= 64_000; id++)
    cells[dice.at(9, id, 1).between(0, 7) * 8 + dice.at(9, id + 1, 1).between(0, 7)]++;
  // Chi-square with 63 degrees of freedom passes 104 once in a thousand.
  expect(cells.reduce((sum, count) => sum + (count - 1000) ** 2 / 1000, 0)).toBeLessThan(104);
});

test('yaw is the angle from +z towards +x, to a five-thousandth of a radian', () => {
  for (let angle = -3.14; angle < 3.14; angle += 0.01) {
    const heading = Object.assign(new Point(), { x: Math.sin(angle) * 3, z: Math.cos(angle) * 3 });
    expect(Math.abs((yawOf(heading) * Math.PI) / HALF_TURN - angle)).toBeLessThan(2e-4);
  }
});

test('a duration rounds up to whole ticks, but not for floating-point error', () => {
  expect([0, 0.001, 0.05, 0.051, 2.25, 30].map((seconds) => secondsToTicks(seconds, 20))).toEqual([
    0, 1, 1, 2, 45, 600,
  ]);
  expect([secondsToTicks(0.1, 30), secondsToTicks(0.07, 100)]).toEqual([3, 7]);
});
