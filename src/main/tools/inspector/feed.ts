/** Events in words, for the feed. */
import { clip, type Line, type Topic } from '../../queries/map/protocol.ts';
import type { Actor, World, WorldEvent } from '../../world/api.ts';

const MAX_LINE = 400;

const TOPIC_OF: Partial<Record<WorldEvent['type'], Topic>> = {
  spawned: 'spawns',
  removed: 'spawns',
  killed: 'deaths',
  playerDied: 'deaths',
  aggro: 'fights',
  attack: 'fights',
  damaged: 'fights',
  healed: 'fights',
  castStarted: 'fights',
  castCancelled: 'fights',
  effectStarted: 'fights',
  effectEnded: 'fights',
  areaStarted: 'fights',
  areaEnded: 'fights',
  playerHealed: 'fights',
  returning: 'fights',
  returned: 'fights',
  disengaged: 'fights',
  experience: 'players',
  levelUp: 'players',
  loot: 'players',
  playerSpawned: 'players',
  playerWaiting: 'players',
  fault: 'faults',
};

export const topicOf = ({ type }: WorldEvent): Topic => TOPIC_OF[type] ?? 'other';

/** Whom an event happened to, and who did it. One who had two parts in it comes twice. */
export function forEachActor(event: WorldEvent, each: (actor: Actor) => void): void {
  const { creature, player, by, target } = event as Partial<
    Record<'creature' | 'player' | 'by' | 'target', Actor | null>
  >;
  if (creature) each(creature);
  if (player) each(player);
  if (by) each(by);
  if (target) each(target);
}

export function lineOf(world: World, event: WorldEvent, number: number): Line {
  return {
    number,
    tick: event.tick,
    topic: topicOf(event),
    type: event.type,
    text: clip(wordsFor(world, event), MAX_LINE),
    actor: subjectOf(event),
  };
}

function subjectOf(event: WorldEvent): Actor | undefined {
  return ('creature' in event && event.creature) || ('player' in event && event.player) || undefined;
}

function nameOf(world: World, actor: Actor): string {
  if (typeof actor === 'string') return clip(actor);
  const creature = world.creature(actor);
  return creature ? `${clip(creature.template)} #${actor}` : `#${actor}`;
}

function amountOf(event: WorldEvent & { type: 'attack' | 'damaged' }): string {
  const means = event.effect ?? (event.type === 'attack' ? event.spell : null);
  return `${event.damage}${event.tag ? ` (${event.tag})` : ''}${means ? ` with ${means}` : ''}`;
}

function wordsFor(world: World, event: WorldEvent): string {
  const actor = subjectOf(event);
  const who = actor === undefined ? '' : nameOf(world, actor);
  const by = 'by' in event && event.by !== null ? ` by ${nameOf(world, event.by)}` : '';
  switch (event.type) {
    case 'spawned':
      return `${who} spawned from ${event.source ?? event.rule ?? event.kind}`;
    case 'removed':
      return `${who} removed (${event.reason})`;
    case 'killed':
    case 'playerDied':
      return `${who} killed${by}`;
    case 'aggro':
      return `${who} turns on ${nameOf(world, event.target)}`;
    case 'attack':
      return `${who || 'Something'} hits ${nameOf(world, event.target)} for ${amountOf(event)}`;
    case 'damaged':
      return `${who} hit${by} for ${amountOf(event)}, ${event.health} left`;
    case 'effectStarted':
      return `${who} gains ${event.effect}${event.stacks > 1 ? ` ×${event.stacks}` : ''}${by}`;
    case 'effectEnded':
      return `${who} loses ${event.effect} (${event.reason})`;
    case 'areaStarted':
      return `${who} leaves ${event.spell} on the ground`;
    case 'areaEnded':
      return `${event.spell} of ${who} fades`;
    case 'playerHealed':
    case 'healed':
      return `${who} healed by ${event.amount}`;
    case 'castStarted':
      return `${who} casts ${event.spell} at ${nameOf(world, event.target)}`;
    case 'castCancelled':
      return `${who} stops casting ${event.spell}`;
    case 'returning':
      return `${who} goes home (${event.reason})`;
    case 'changed':
      return `${who} changed: at ${event.at.map(Math.round).join(', ')}, with ${event.health} health`;
    case 'fell':
      return `${who} falls ${Math.round(event.height * 10) / 10} blocks`;
    case 'custom':
      return `${who} emits ${event.name}`;
    case 'experience':
      return `${who} gains ${event.gain} XP`;
    case 'levelUp':
      return `${who} reaches level ${event.level}`;
    case 'loot':
      return `${who} drops ${event.items.map(({ item, count }) => `${count} ${item}`).join(', ') || 'nothing'}`;
    case 'playerSpawned':
      return `${who} is back${event.site === null ? '' : ` at ${event.site}`}`;
    case 'playerWaiting':
      return `${who} waits for a site (${event.reason})`;
    case 'refused':
      return `Input ${event.input} refused (${event.reason})`;
    case 'fault': {
      const what = [event.script ?? event.what, event.hook].filter(Boolean).join('.');
      return `${what} failed${who && ` for ${who}`}: ${event.message}; ${event.action} ${event.stack[0] ?? ''}`.trim();
    }
    default:
      return `${who} ${event.type}`.trim();
  }
}
