// A party clears a dungeon, wipes once on its boss, and wins. The story is printed.
import { createWorld } from 'teeming';
import { dungeon } from './dungeon.js';
import { play } from './party.js';

const world = await createWorld(dungeon);
const names = new Map();
const nameOf = (actor) => names.get(actor) ?? actor;

function describe(event) {
  const who = nameOf(event.creature ?? event.player);
  switch (event.type) {
    case 'spawned':
      names.set(event.creature, event.data?.title ?? event.template);
      return event.kind === 'summon' || event.data ? `${nameOf(event.creature)} appears` : null;
    case 'aggro':
      return `${who} turns on ${nameOf(event.target)}`;
    case 'damaged':
      return event.tag === 'crit' ? `${nameOf(event.by)} crits ${who} for ${event.damage}` : null;
    case 'effectStarted':
      return event.stacks === 1 ? `${who} gains ${event.effect}` : null;
    case 'effectEnded':
      return event.reason === 'removed' ? `${event.effect} is dispelled from ${who}` : null;
    case 'areaStarted':
      return `${who} sets the ground on fire`;
    case 'changed':
      return `${who} is now ${event.template}, at ${event.at.map(Math.round).join(', ')}`;
    case 'custom':
      return `${who}: "${event.data}"`;
    case 'returning':
      return `${who} resets`;
    case 'removed':
      return event.reason === 'summoner' ? `${who} crumbles` : null;
    case 'killed':
      return `${nameOf(event.by)} kills ${who}`;
    case 'playerDied':
      return `${nameOf(event.by)} kills ${event.player}`;
    case 'loot':
      return `${event.player} loots ${event.items.map(({ item, count }) => `${count} ${item}`).join(', ')}`;
    case 'fault':
      throw new Error(event.message);
    default:
      return null;
  }
}

for (let tick = 1, isOver = false; !isOver; tick++) {
  play(world, tick);
  for (const event of (await world.tick()).events) {
    const text = describe(event);
    if (text) console.log(`${(tick / 20).toFixed(1).padStart(5)} s  ${text}`);
    isOver ||= event.type === 'killed' && event.source === 'throne';
  }
}
await world.close();
