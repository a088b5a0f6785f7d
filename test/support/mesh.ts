import type { Position } from '../../src/index.ts';
import { distance, stage } from './world.ts';

/** A level made of solids, which can also say where its surfaces are without asking Teeming. */
export class Solids {
  readonly positions: number[] = [];
  readonly indices: number[] = [];
  private readonly solids: { min: Position; max: Position; top: (x: number, z: number) => number }[] = [];

  get mesh() {
    return { positions: this.positions, indices: this.indices };
  }

  /** With `lowTop`, the top slopes up from that height, along `axis`. */
  box(min: Position, max: Position, lowTop = max[1], axis: 'x' | 'z' = 'x') {
    const top = (x: number, z: number) =>
      lowTop + (max[1] - lowTop) * (axis === 'x' ? (x - min[0]) / (max[0] - min[0]) : (z - min[2]) / (max[2] - min[2]));
    this.solids.push({ min, max, top });
    const first = this.positions.length / 3;
    for (let corner = 0; corner < 8; corner++) {
      const [x, z] = [corner & 1 ? max[0] : min[0], corner & 2 ? max[2] : min[2]];
      this.positions.push(x, corner & 4 ? top(x, z) : min[1], z);
    }
    for (const face of ['4675', '0132', '0451', '2376', '0264', '1573'])
      this.indices.push(...[0, 1, 2, 0, 2, 3].map((i) => first + Number(face[i])));
    return this;
  }

  /** Ground at height 0. */
  floor(width: number, depth = width) {
    return this.box([0, -1, 0], [width, 0, depth]);
  }

  /** Rises along x. */
  stairs(min: Position, max: Position, steps: number) {
    const [run, rise] = [(max[0] - min[0]) / steps, (max[1] - min[1]) / steps];
    for (let i = 0; i < steps; i++)
      this.box([min[0] + i * run, min[1], min[2]], [min[0] + (i + 1) * run, min[1] + (i + 1) * rise, max[2]]);
    return this;
  }

  private over(x: number, z: number, margin = 0) {
    return this.solids.filter(
      ({ min, max }) => x >= min[0] - margin && x <= max[0] + margin && z >= min[2] - margin && z <= max[2] + margin,
    );
  }

  /** How far feet are from the nearest top surface, straight up or down. */
  gapToSurface([x, y, z]: readonly number[]) {
    return Math.min(...this.over(x, z, 1e-6).map(({ top }) => Math.abs(top(x, z) - y)));
  }

  topAt(x: number, z: number) {
    return Math.max(...this.over(x, z).map(({ top }) => top(x, z)));
  }

  /** Whether any solid comes within `margin` of an upright line. */
  touches([x, y, z]: readonly number[], from: number, to: number, margin = 0) {
    return this.over(x, z, margin).some(({ min, top }) => min[1] < y + to && top(x, z) > y + from);
  }

  obj() {
    const lines = (letter: string, numbers: number[]) =>
      Array.from({ length: numbers.length / 3 }, (_, i) => `${letter} ${numbers.slice(i * 3, i * 3 + 3).join(' ')}\n`);
    return [
      ...lines('v', this.positions),
      ...lines(
        'f',
        this.indices.map((i) => i + 1),
      ),
    ].join('');
  }
}

/** A yard with a deck 4 high. A ramp leads up to the deck, and a bridge from it to a tower that has stairs. */
export function yard() {
  return new Solids()
    .floor(40, 30)
    .box([4, 0, 4], [14, 4, 8], 0)
    .box([14, 3.7, 2], [20, 4, 26])
    .box([20, 3.7, 20], [30, 4, 23])
    .box([30, 0, 18], [36, 4, 26])
    .stairs([6, 0, 20], [14, 4, 24], 16);
}

/** Two rooms, with a wall at x = 10 that has a doorway about z = 10. */
export function twoRooms(gap = 2, lintel = 4) {
  return new Solids()
    .floor(20)
    .box([9.75, 0, 0], [10.25, 6, 10 - gap / 2])
    .box([9.75, 0, 10 + gap / 2], [10.25, 6, 20])
    .box([9.75, lintel, 10 - gap / 2], [10.25, 6, 10 + gap / 2]);
}

/** One wolf at `from`, and a player at `to` who has just hit it. `track` is its place after each tick. */
export async function chase(terrain, from, to, wolf = {}) {
  const scene = await stage({
    terrain,
    templates: { Wolf: { maxChaseDistance: 200, ...wolf } },
    spawnPoints: [{ name: 'den', template: 'Wolf', at: from, radius: 0 }],
  });
  await scene.step({ type: 'join', player: 'ada', at: to });
  const [{ id }] = scene.world.creatures();
  const track: number[][] = [];
  /** Returns the first of these events. */
  async function follow(...types: string[]) {
    for (let i = 0; i < 1500; i++) {
      const event = (await scene.run()).find(({ type }) => types.includes(type));
      track.push(scene.world.creature(id).at);
      if (event) return event.type;
    }
    return 'nothing';
  }
  const pull = () => {
    scene.world.send({ type: 'hit', creature: id, by: 'ada', damage: 1 });
    return follow('attack', 'returned');
  };
  return { ...scene, id, track, follow, pull };
}

export const longestStep = (track) => Math.max(...track.slice(1).map((at, i) => distance(at, track[i])));
