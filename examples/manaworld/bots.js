// Pretend players, spread over the maps: they wander, hunt what is near, die and come back.
import { FLOOR, isOpen } from './convert.js';

const HEALTH = 600;
const DAMAGE = 120;
const REACH = 2.5;
const SIGHT = 8;
/** In ticks: to cross a cell, between blows, between looks around, of a chase with no blow, and of being dead. */
const STEP = 4;
const SWING = 12;
const LOOK = 40;
const PATIENCE = 80;
const MOURNING = 100;
const HEADINGS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** Before each tick, call `think` with the last tick's events (none at first), and then `send`. */
export function createBots(world, maps, count) {
  let seed = 1;
  const below = (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 0x1_0000_0000) * limit);
  };

  const openMaps = maps.filter(({ walkable }) => walkable.includes(1));
  const bots = Array.from({ length: count }, (_, i) => ({ key: `bot-${i}`, map: openMaps[i % openMaps.length] }));
  const byKey = new Map(bots.map((bot) => [bot.key, bot]));
  const inputs = [];
  const movers = [];
  let tick = 0;

  /** Stands a bot in the middle of any open cell of its map. */
  function enter(bot) {
    const { origin, width, walkable } = bot.map;
    let cell;
    do cell = below(walkable.length);
    while (!walkable[cell]);
    const [x, z] = [origin[0] + (cell % width) + 0.5, origin[1] + Math.floor(cell / width) + 0.5];
    Object.assign(bot, { x, z, heading: HEADINGS[below(4)], stepsLeft: 0, reviveTick: 0, foe: 0, swingTick: 0 });
    Object.assign(bot, { lookTick: tick + 1 + below(LOOK), giveUpTick: 0 });
    return [x, FLOOR, z];
  }

  function hear(event) {
    if (event.type === 'playerDied' && byKey.has(event.player)) byKey.get(event.player).reviveTick = tick + MOURNING;
    const attacked = event.type === 'attack' ? byKey.get(event.target) : undefined;
    if (attacked && !attacked.foe) hunt(attacked, event.creature);
  }

  function hunt(bot, creature) {
    bot.foe = creature;
    bot.giveUpTick = tick + PATIENCE;
  }

  const canBeHit = (creature) => creature && creature.state !== 'dead' && creature.state !== 'returning';
  const gap = (bot, { at }) => Math.hypot(at[0] - bot.x, at[2] - bot.z);
  const canStep = (bot, [dx, dz]) => isOpen(bot.map, bot.x + dx, bot.z + dz);

  /** The foe that it has, or else the nearest one, if it is time to look. */
  function foeOf(bot) {
    const foe = bot.foe && tick < bot.giveUpTick ? world.creature(bot.foe) : undefined;
    if (canBeHit(foe)) return foe;
    if (bot.foe) bot.lookTick = tick + LOOK;
    bot.foe = 0;
    if (tick < bot.lookTick) return undefined;
    bot.lookTick = tick + LOOK;
    const near = world.creaturesNear([bot.x, FLOOR, bot.z], SIGHT).filter(canBeHit);
    const [nearest] = near.sort((a, b) => gap(bot, a) - gap(bot, b));
    if (nearest) hunt(bot, nearest.id);
    return nearest;
  }

  /** In the middle of a cell, it strikes or picks the next one. It never steps diagonally, so it cuts no corner. */
  function decide(bot) {
    const foe = foeOf(bot);
    if (foe && gap(bot, foe) <= REACH) {
      inputs.push({ type: 'hit', creature: foe.id, by: bot.key, damage: DAMAGE });
      bot.swingTick = tick + SWING;
      return hunt(bot, foe.id);
    }
    if (foe) {
      const [dx, dz] = [foe.at[0] - bot.x, foe.at[2] - bot.z];
      const [alongX, alongZ] = [HEADINGS[dx > 0 ? 0 : 2], HEADINGS[dz > 0 ? 1 : 3]];
      const [best, other] = Math.abs(dx) > Math.abs(dz) ? [alongX, alongZ] : [alongZ, alongX];
      bot.heading = canStep(bot, best) ? best : other;
    } else if (!canStep(bot, bot.heading) || below(8) === 0) bot.heading = HEADINGS[below(4)];
    if (canStep(bot, bot.heading)) bot.stepsLeft = STEP;
  }

  function act(bot) {
    if (tick === 1) return inputs.push({ type: 'join', player: bot.key, at: enter(bot), health: HEALTH });
    if (bot.reviveTick > tick) return;
    if (bot.reviveTick > 0) return inputs.push({ type: 'revive', player: bot.key, at: enter(bot) });
    if (bot.stepsLeft === 0 && tick >= bot.swingTick) decide(bot);
    if (bot.stepsLeft === 0) return;
    bot.stepsLeft--;
    bot.x += bot.heading[0] / STEP;
    bot.z += bot.heading[1] / STEP;
    movers.push(bot);
  }

  return {
    think(events = []) {
      tick++;
      for (const event of events) hear(event);
      for (const bot of bots) act(bot);
    },
    send() {
      for (const input of inputs) world.send(input);
      for (const { key, x, z } of movers) world.movePlayer(key, x, FLOOR, z);
      inputs.length = movers.length = 0;
    },
  };
}
