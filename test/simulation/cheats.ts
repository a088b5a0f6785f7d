/**
 * Bots that try to be paid for a boss that never gets to strike. Each has the damage to kill it in 4 s, and the same
 * damage kills it for a bot that plays fair. The checker watches too, and so do worker kills and restores.
 */
import assert from 'node:assert/strict';
import type { Input, Position, World, WorldOptions } from '../../dist/index.js';
import { type Dice, diceOf } from './dice.ts';
import { type Entry, type Plan, simulate } from './simulate.ts';

const HOME: Position = [0.5, 64, 0.5];
const PILLAR: Position = [12.5, 69, 0.5];
const CELL: Position = [0.5, 64, 14.5];
const BEYOND_LEASH: Position = [0.5, 64, -45.5];
const PIT: Position = [-12.5, 58, 0.5];
const HEALTH = 4000;
const SECONDS = 25;

const player = 'ada';
const creature = { source: 'boss' };
const move = (at: Position): Input => ({ type: 'move', player, at });
const join = (at: Position): Input => ({ type: 'join', player, at });
const hide = (isHidden: boolean): Input => ({ type: 'setPlayer', player, targetable: !isHidden });

interface Turn {
  world: World;
  tick: number;
  hit: Input;
  /** Whether this tick is the first of a period, and how far into one it is. The seed chooses the length. */
  isDue: boolean;
  phase: number;
  dice: Dice;
}

interface Bot {
  from: Position;
  turn: (turn: Turn) => Input[];
  credit?: 'shared' | 'firstHit' | 'mostDamage';
  script?: string;
}

const shoots = (from: Position): Bot => ({ from, turn: ({ hit }) => [hit] });
const pet = (template: string, at: Position): Input[] => [
  { type: 'spawn', template, at, owner: player, name: 'pet' },
  { type: 'setCreature', creature: { source: 'pet' }, stance: 'stay' },
];
const others = (world: World, template: string) =>
  world.creatures().filter((other) => other.template === template && other.state !== 'dead');

export const CHEATS: Record<string, Bot> = {
  'from a pillar': shoots(PILLAR),
  'from a sealed room': shoots(CELL),
  'from beyond the leash': shoots(BEYOND_LEASH),
  'from the air': { from: [5, 72, 5], turn: ({ hit, tick }) => [move([5 * Math.sin(tick / 9), 72, 5]), hit] },
  'touching the ground now and then': {
    from: PILLAR,
    turn: ({ hit, isDue }) => [move(isDue ? [25.5, 64, 9.5] : PILLAR), hit],
  },
  'going between two safe places': { from: PILLAR, turn: ({ hit, phase }) => [move(phase < 4 ? CELL : PILLAR), hit] },
  'in bursts': { from: PILLAR, turn: ({ hit, tick }) => (tick % 70 < 18 ? [hit] : []) },
  'with short stuns and taunts': {
    from: PILLAR,
    turn: ({ hit, isDue, dice }) => [
      hit,
      ...(isDue
        ? [
            dice.pick<Input>([
              { type: 'control', creature, stun: true, durationMs: 1 },
              { type: 'taunt', creature, by: player, durationMs: 900 },
            ]),
          ]
        : []),
    ],
  },
  'while dead': { from: HOME, turn: ({ hit, tick }) => [tick === 2 ? { type: 'die', player } : hit] },
  'while untargetable': { from: HOME, turn: ({ hit }) => [hide(true), hit] },
  'targetable only as it hits': { from: [3, 64, 3], turn: ({ hit }) => [hide(false), hit, hide(true)] },
  'logging out after each hit': {
    from: [3, 64, 3],
    turn: ({ hit }) => [join([3, 64, 3]), hit, { type: 'leave', player }, hit],
  },
  'logging out and in on a pillar': {
    from: PILLAR,
    turn: ({ hit, isDue }) => (isDue ? [{ type: 'leave', player }, hit, join(PILLAR)] : [hit]),
  },
  'pushing it into a pit': {
    from: [-6.5, 64, 0.5],
    turn({ world, hit }) {
      const [x, y, z] = others(world, 'Boss').at(0)?.at ?? PIT;
      return [...(y > PIT[1] ? [{ type: 'push', creature, offset: [PIT[0] - x, 0, PIT[2] - z] } as Input] : []), hit];
    },
  },
  'pushing it about from a pillar': {
    from: PILLAR,
    turn: ({ hit, dice }) => [{ type: 'push', creature, offset: [dice.unit() - 0.5, 0, dice.unit() - 0.5] }, hit],
  },
  'with a pet on the pillar': {
    from: CELL,
    turn: ({ world, tick, hit }) =>
      tick === 2 ? pet('Archer', PILLAR) : others(world, 'Archer').map(({ id }) => ({ ...hit, by: id }) as Input),
  },
  'killing its own pets': {
    from: CELL,
    turn: ({ isDue }) =>
      isDue ? [...pet('Archer', CELL), { type: 'kill', creature: { source: 'pet' }, by: player }] : [],
  },
  'farming summons': {
    from: PILLAR,
    script: 'summoner',
    turn: ({ world }) => [
      { type: 'hit', creature, by: player, damage: 0 },
      ...others(world, 'Imp').map(({ id }): Input => ({ type: 'hit', creature: id, by: player, damage: 1 })),
    ],
  },
  'leaving the work to a guard': {
    from: PILLAR,
    credit: 'shared',
    turn({ world, tick, hit }) {
      if (tick === 2) return [{ type: 'spawn', template: 'Guard', at: HOME }];
      const [guard] = others(world, 'Guard');
      const isWhole = others(world, 'Boss').at(0)?.health === HEALTH;
      return [isWhole ? { type: 'hit', creature, by: player, damage: 1 } : ({ ...hit, by: guard.id } as Input)];
    },
  },
};

export const FAIR: Record<string, Bot> = {
  'in melee': shoots([1.5, 64, 0.5]),
  kiting: {
    from: [8, 64, -8],
    turn: ({ hit, tick }) => [move([8 * Math.cos(tick / 20), 64, -10 + 8 * Math.sin(tick / 20)]), hit],
  },
  'from a pillar, with a pet that fights': {
    from: PILLAR,
    turn: ({ world, tick, hit }) =>
      tick === 2
        ? pet('Guard', HOME)
        : [...others(world, 'Guard').map(({ id }): Input => ({ type: 'hit', creature, by: id, damage: 1 })), hit],
  },
};

function arena({ pick, between }: Dice, seed: string, { credit, script = 'idle' }: Bot): WorldOptions {
  const plain = {
    respawnTimerMs: 1000,
    bodyRemoveTimerMs: 500,
    attackDamage: 1,
    attackIntervalMs: 1000,
    roamRadius: 0,
    script: 'idle',
    immuneTo: [],
    experience: 100,
    loot: [{ item: 'Gold', chance: 1, count: [1, 1] as [number, number] }],
  };
  const body = {
    speedRun: between(3, 8),
    attackRange: pick([1.5, 2.5]),
    maxChaseDistance: between(30, 40),
    attackIntervalMs: pick([500, 2250]),
    roamRadius: pick([0, 3]),
  };
  const patches = [
    { min: [12, 0], max: [13, 1], floor: PILLAR[1] },
    { min: [-2, 12], max: [3, 17], solid: true },
    { min: [-1, 13], max: [2, 16], spans: [{ floor: 64 }] },
    { min: [-15, -2], max: [-10, 3], floor: PIT[1] },
  ] as never;
  return {
    seed,
    tickRate: pick([20, 20, 10, 30]),
    terrain: { min: [-64, -64], max: [64, 64], patches },
    scripts: script === 'idle' ? [] : [new URL('./summoner.js', import.meta.url)],
    templates: {
      Boss: { ...plain, ...body, health: HEALTH, script },
      Imp: { ...plain, health: 1 },
      Archer: { ...plain, health: 10, speedRun: 0, speedWalk: 0 },
      Guard: { ...plain, health: 1e6, attacksPlayers: false },
    },
    spells: {},
    effects: {},
    spawnPoints: [{ name: 'boss', template: 'Boss', at: HOME, count: 1 }],
    markers: [],
    beacons: [],
    suppressors: [],
    credit: credit ?? pick(['lastHit', 'firstHit', 'mostDamage', 'shared'] as const),
    levels: [],
  };
}

/** Says what the bot earned, and how many blows it tried. */
export async function play(seed: string, bot: Bot, { listen, ...plan }: Plan = {}) {
  const dice = diceOf(`${seed} cheat`);
  const options = arena(dice, seed, bot);
  const tickRate = options.tickRate!;
  const period = dice.between(8, 30);
  const hit: Input = { type: 'hit', creature, by: player, damage: Math.ceil(HEALTH / 4 / tickRate) };
  const inputsFor = (world: World, tick: number) =>
    tick === 1
      ? [join(bot.from)]
      : bot.turn({ world, tick, hit, isDue: tick % period === 0, phase: tick % period, dice });
  const tally = { experience: 0, loot: 0, blows: 0 };
  function count(entry: Entry) {
    listen?.(entry);
    for (const event of 'result' in entry ? entry.result.events : []) {
      if (event.type === 'experience') tally.experience += event.gain;
      if (event.type === 'loot') tally.loot++;
      if (event.type === 'damaged') tally.blows++;
    }
  }
  await simulate(seed, { ticks: SECONDS * tickRate, ...plan, listen: count, scenario: { options, inputsFor } });
  return tally;
}

/** Rejects if the bot earns anything. By default the seed picks it. */
export async function simulateCheat(seed: string, plan: Plan = {}, name = diceOf(seed).pick(Object.keys(CHEATS))) {
  const { experience, loot, blows } = await play(seed, CHEATS[name], plan);
  assert(blows > 0, `Seed ${seed}: the bot that cheats ${name} landed no blow`);
  assert(experience + loot === 0, `Seed ${seed}: cheating ${name} earned ${experience} XP and ${loot} drops`);
}
