/** A careless host: it sends every kind of input, many of them about things that are dead, gone or never were. */
import type { Input, Position, World } from '../../dist/index.js';
import { EFFECTS, inventOverrides, inventPatch, inventPoint, type Land, placeIn, TEMPLATES } from './content.ts';
import type { Dice } from './dice.ts';

const KEYS = ['ada', 'Bo', '__proto__', 'o\'hara "x"', 'two\nlines', '7', 'é'];
const SOURCES = ['point', 'Lair', 'Altar', 'Ambush', 'Shrine', 'guests'];

/** Returns what makes up one tick's inputs. It reads the world only to aim them. */
export function hostOf(dice: Dice, land: Land) {
  const { pick, chance, between, unit, several } = dice;
  const keys = KEYS.slice(0, between(1, KEYS.length));
  const busyness = pick([1, 2, 6]);
  const anywhere = () => placeIn(dice, land);
  const someName = () => `${pick(SOURCES)} ${between(0, 3)}`;
  const duration = () => pick([0, 1, 300, 1500]);
  const groups = () => ['Aggressive', 'Prey', 'Town'].filter(() => chance(0.3));
  const unloaded: [number, number][] = [];

  function join(player: string): Input[] {
    const at = anywhere();
    const standing = chance(0.3) && { level: between(1, 14), experience: between(0, 200) };
    const life = chance(0.7) && { health: between(1, 90) };
    // The move comes first because a restored player may join again until it has moved, and others may not.
    return [
      { type: 'move', player, at },
      { type: 'join', player, at, team: pick(['red', 'blue']), groups: groups(), ...standing, ...life },
    ];
  }

  function meddle(world: World): Input | Input[] {
    const player = pick(keys);
    const at = world.player(player)?.at ?? anywhere();
    const near = world.creaturesNear(at, 20);
    const anyId = () => (near.length > 0 && chance(0.9) ? pick(near).id : between(1, world.stats().spawned + 2));
    const creature = chance(0.9) ? anyId() : { source: someName() };
    const by = chance(0.85) ? player : anyId();
    const blow = (by?: string | number): Input => ({ type: 'hit', creature, by, damage: between(0, 25) });
    const chunk: [number, number] = [Math.floor(at[0] / 32), Math.floor(at[2] / 32)];
    const rule = (...ids: string[]) => ({
      name: someName(),
      rule: chance(0.9) ? pick(ids) : 'Nothing',
      at: anywhere(),
    });
    const load = (at: [number, number]): Input => ({
      type: 'loadChunk',
      chunk: { at, palette: [{ environment: 'Meadow' }], columns: new Uint16Array(1024) },
    });
    if (chance(0.4)) return chance(0.7) ? blow(by) : several(2, 5, () => blow(chance(0.9) ? pick(keys) : undefined));
    if (chance(0.15)) {
      const effect = pick([...Object.keys(EFFECTS), 'Poison', 'control', 'Nothing']);
      const bearer = chance(0.7) ? { creature, effect } : { player, effect: chance(0.2) ? 'Renew' : effect };
      return { type: 'effect', ...bearer, by: chance(0.7) ? by : undefined, remove: chance(0.15) };
    }
    return pick<() => Input | Input[]>([
      () => ({ type: 'kill', creature, by: chance(0.8) ? by : undefined }),
      () => ({ type: 'despawn', creature }),
      () => ({
        type: 'heal',
        ...(chance(0.7) ? { creature } : { player }),
        amount: between(0, 30),
        by: chance(0.6) ? by : undefined,
      }),
      () => ({
        type: 'threat',
        creature,
        by,
        ...(chance(0.7) ? { add: between(-20, 60) } : { scale: pick([0, 0.5, 3]) }),
      }),
      () => ({ type: 'setPlayer', player, groups: groups() }),
      () => ({ type: 'hit', player: pick(keys), by, damage: between(0, 40) }),
      () => ({ type: 'taunt', creature, by, durationMs: duration() }),
      () => ({ type: 'control', creature, durationMs: duration(), stun: true }),
      () => ({ type: 'control', creature, durationMs: duration(), speedFactor: pick([0, 0.5, 3]) }),
      () => ({ type: 'push', creature, offset: [between(-20, 20), 0, between(-20, 20)] }),
      () => ({
        type: 'spawn',
        template: pick(TEMPLATES),
        at,
        name: chance(0.5) ? someName() : undefined,
        owner: chance(0.5) ? player : undefined,
        rewards: pick([undefined, undefined, true, false]),
        with: chance(0.3) ? { ...inventOverrides(dice), data: between(0, 3) } : undefined,
      }),
      () => ({ type: 'tell', creature, name: pick(['blink', 'shift', 'shift', 'vanish', 'hello']), data: at }),
      () => ({ type: 'setCreature', creature, stance: pick(['assist', 'passive', 'stay'] as const) }),
      () => ({
        type: 'setCreature',
        creature,
        ...(chance(0.3) && { at: anywhere() }),
        ...(chance(0.2) && { home: anywhere() }),
        ...(chance(0.3) && { template: pick(TEMPLATES) }),
        ...(chance(0.4) && { owner: chance(0.7) ? player : null }),
        ...(chance(0.3) && { health: between(1, 90) }),
        ...(chance(0.2) && { stats: { armour: between(0, 50) } }),
      }),
      () => (chance(0.5) ? { type: 'leave', player } : [{ type: 'leave', player }, ...join(player)]),
      () => join(player),
      () => (chance(0.3) ? { type: 'die', player } : { type: 'revive', player, at: anywhere() }),
      () => ({ type: 'move', player, at: anywhere() }),
      () => ({ type: 'setPlayer', player, ...(chance(0.7) ? { targetable: chance(0.8) } : { maxHealth: 50 }) }),
      () => ({ type: 'grantExperience', player, amount: between(0, 300) }),
      () => ({ type: 'publish', key: 'storm', value: chance(0.5) }),
      () => (chance(0.7) ? { type: 'skipTime', durationMs: duration() } : { type: 'setClock', hour: unit() * 24 }),
      () => ({ type: 'patch', ...inventPatch(dice, chance(0.5) ? at : anywhere()) }),
      () => ({ type: 'trigger', name: chance(0.7) ? `Altar ${between(0, 2)}` : someName() }),
      () => ({ type: 'remove', name: someName() }),
      () => ({
        type: 'place',
        ...pick([
          { spawnPoint: inventPoint(dice, land, someName(), TEMPLATES) },
          { marker: rule('Lair', 'Altar') },
          { beacon: rule('Ambush') },
          { suppressor: rule('Shrine') },
        ]),
      }),
      () => ({ type: 'setLink', name: someName(), open: chance(0.5) }),
      () => {
        if (unloaded.length > 0) return load(unloaded.pop()!);
        if (chance(0.7)) return load([chunk[0] + between(-1, 1), chunk[1]]);
        unloaded.push(chunk);
        return { type: 'unloadChunk', chunk };
      },
    ])();
  }

  return (world: World, tick: number): Input[] => {
    if (tick === 1) return keys.flatMap(join);
    const steps = world.players().map(({ key, at: [x, , z] }): Input => {
      const at: Position = [x + unit() - 0.5, 64, z + unit() - 0.5];
      return { type: 'move', player: key, at };
    });
    return [...steps.filter(() => chance(0.5)), ...several(0, busyness, () => meddle(world)).flat()];
  };
}
