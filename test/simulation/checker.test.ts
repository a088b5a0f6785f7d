/** Faults are planted in what sound runs said, and the checker must name the rule that each breaks. */
import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { Checker } from './checker/checker.ts';
import { type Entry, simulate } from './simulate.ts';

type Event = Record<string, any>;
/** Changes a tick's events, or the next tick's, at the event given. */
type Plant = (event: Event, tick: Event[], next: Event[], before: Event[]) => unknown;

const runs: string[] = [];
/** By seed, since JSON drops functions. */
const formulas = new Map();

beforeAll(async () => {
  for (let i = 0; i < 10; i++) {
    const entries: Entry[] = [];
    await simulate(`planted ${i}`, { ticks: 200, faults: false, listen: (entry) => entries.push(entry) });
    for (const entry of entries) if ('options' in entry) formulas.set(entry.options.seed, entry.options.damage);
    runs.push(JSON.stringify(entries));
  }
});

const ticksOf = (run: Entry[]) => run.flatMap((entry) => ('result' in entry ? [entry.result.events as Event[]] : []));

function check(run: Entry[], changes = {}) {
  ticksOf(run).forEach((events, i) => events.forEach((event, seq) => Object.assign(event, { tick: i + 1, seq })));
  let checker!: Checker;
  for (const entry of run) {
    if ('options' in entry)
      checker = new Checker({ ...entry.options, damage: formulas.get(entry.options.seed), ...changes });
    else if ('reload' in entry) {
      checker.readHealth(entry.health);
      checker.reload(entry.reload);
    } else if ('input' in entry) checker.send(entry.input);
    else checker.tick(entry.result);
  }
}

const drop: Plant = (event, tick) => tick.splice(tick.indexOf(event), 1);
const repeat: Plant = (event, tick) => tick.splice(tick.indexOf(event) + 1, 0, { ...event });
const delay: Plant = (event, tick, next) => next.push(...(drop(event, tick, [], []) as Event[]));
const hasten: Plant = (event, tick, _, before) => before.push(...(drop(event, tick, [], []) as Event[]));
const raise = (field: string) => (event: Event) => event[field]++;
/** Adds a creature like this one at the end of the tick. */
const clone: Plant = (event, tick) => tick.push({ ...event, flock: null, creature: 1e9 });

const respawn = { type: 'spawned', kind: 'point', input: undefined };
const corpse = { type: 'removed', reason: 'corpse' };

test('the runs are sound before anything is planted', () => {
  for (const run of runs) expect(() => check(JSON.parse(run))).not.toThrow();
});

test.each<[string, Event, Plant, RegExp]>([
  ['a second death', { type: 'killed' }, (event, tick) => tick.push({ ...event }), /one death per life/],
  ['a lost death', { type: 'killed' }, drop, /a death is settled at once/],
  ['a wrong damage list', { type: 'killed' }, (event) => event.damageBy.push({ by: 1, damage: 1 }), /settled at once/],
  ['health from nowhere', { type: 'damaged' }, raise('health'), /health adds up/],
  ['a point of XP too many', { type: 'experience' }, raise('gain'), /XP adds up/],
  ['XP that is not carried over', { type: 'experience' }, raise('experience'), /XP adds up/],
  ['XP paid twice', { type: 'experience' }, repeat, /XP adds up/],
  ['a lost level', { type: 'levelUp' }, drop, /XP adds up/],
  ['too much loot', { type: 'loot' }, (event) => (event.items[0].count = 4), /loot/],
  ['an id used again', respawn, (event) => (event.creature = 1), /no id is reused/],
  ['a respawn a tick late', respawn, delay, /timers are exact/],
  ['a respawn a tick early', respawn, hasten, /timers are exact/],
  ['a corpse a tick late', corpse, delay, /timers are exact/],
  ['a corpse a tick early', corpse, hasten, /timers are exact/],
  ['a cast a tick long', { type: 'castStarted' }, raise('endsTick'), /timers are exact/],
  ['a player back a tick late', { type: 'playerSpawned', input: undefined }, delay, /timers are exact/],
  [
    'two blows for one',
    { type: 'attack', spell: null, effect: undefined, input: undefined },
    (event, tick) => tick.push({ ...event }),
    /this attack is early/,
  ],
  ['one too many at a spawn point', respawn, clone, /owes nothing/],
  ['one too many at a marker', { type: 'spawned', kind: 'marker' }, clone, /caps hold: a marker/],
  ['one too many at a beacon', { type: 'spawned', kind: 'beacon' }, clone, /caps hold: MaxSpawnedNPCs/],
  ['one too many in a chunk', { type: 'spawned', kind: 'world' }, clone, /caps hold: perChunk/],
  ['a refusal with no word', { type: 'refused', reason: 'dead' }, drop, /expected.*refused/],
  ['a refusal for the wrong reason', { type: 'refused', reason: 'dead' }, (e) => (e.reason = 'x'), /expected.*"dead"/],
  ['an event that forgets its input', { type: 'healed', amount: 0 }, (e) => delete e.input, /carries its number/],
])('the checker catches %s', (_, like, plant, rule) => {
  const isLike = (event: Event) => Object.entries(like).every(([key, value]) => event[key] === value);
  const verdicts = runs.flatMap((json) => {
    const run = JSON.parse(json) as Entry[];
    const ticks = ticksOf(run);
    const at = ticks.findLastIndex((events, i) => i > 1 && i < ticks.length - 1 && events.some(isLike));
    if (at < 0) return [];
    plant(ticks[at].findLast(isLike)!, ticks[at], ticks[at + 1], ticks[at - 1]);
    try {
      check(run);
      return ['nothing'];
    } catch (error) {
      return [(error as Error).message];
    }
  });
  // In some runs the change is within the rules, as when a beacon had room, or it breaks another rule first.
  expect(verdicts).toContainEqual(expect.stringMatching(rule));
});

test.each(['creatures', 'players', 'sources', 'inputsPerTick'])('the checker catches limits.%s ignored', (limit) => {
  const run = JSON.parse(runs[0]) as [{ options: { limits: object } }];
  const limits = { ...run[0].options.limits, [limit]: 1 };
  expect(() => check(run as Entry[], { limits })).toThrow(/limit|a source that is there/);
});

test('the checker takes only types from the runtime', () => {
  const folder = new URL('checker/', import.meta.url);
  const source = readdirSync(folder).map((file) => readFileSync(new URL(file, folder), 'utf8'));
  const outward = source.join('\n').match(/^.* from '(?!\.\/).*$/gm)!;
  expect(outward.filter((line) => !line.startsWith('import type '))).toEqual([]);
});
