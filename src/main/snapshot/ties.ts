/** What the main thread keeps for the few creatures that have it. All of it goes by id or key, and keeps its order. */
import type { Hit } from '../creatures/mailbox.ts';
import type { Request } from '../creatures/routes.ts';
import type { Actor } from '../events.ts';
import { Fight } from '../fights/fight.ts';
import type { Sim } from '../sim.ts';
import type { Timer } from '../timers.ts';
import { listOf, listParts, type Part, type PartReader } from './parts.ts';

interface SavedFight {
  id: number;
  tauntedUntilTick: number;
  threats: { by: Actor; amount: number; life: number; unreachableUntilTick: number }[];
  damage: { by: Actor; damage: number; serial: number }[];
}

export function saveTies(sim: Sim): Iterable<Part>[] {
  const fights = Array.from(sim.fights, ([id, { tauntedUntilTick, threats, damage }]): SavedFight => ({
    id,
    tauntedUntilTick,
    threats: Array.from(threats, ([by, threat]) => ({ by, ...threat })),
    damage: Array.from(damage, ([by, dealt]) => ({ by, ...dealt })),
  }));
  const routes = Array.from(sim.routes.stored, ([id, { corners, end }]) => ({ id, corners, end }));
  const hits = Array.from(sim.mailbox.hits, ([id, list]) => [id, [...list]]);
  return [
    listParts('fights', fights),
    listParts('routes', routes, (route) => ({ ...route, corners: Array.from(route.corners) })),
    listParts('searches', [...sim.routes.queue]),
    listParts('hits', hits),
    listParts('pets', [...sim.pets.owners]),
    listParts('idleLimits', [...sim.idleLimits]),
    listParts('idleTimers', sim.idleTimers.list()),
    listParts('tauntTimers', sim.tauntTimers.list()),
  ];
}

export function restoreTies(sim: Sim, read: PartReader): void {
  for (const { id, tauntedUntilTick, threats, damage } of listOf<SavedFight>(read, 'fights')) {
    const fight = Object.assign(new Fight(), { tauntedUntilTick });
    for (const { by, ...threat } of threats) fight.threats.set(by, threat);
    for (const { by, ...dealt } of damage) fight.damage.set(by, dealt);
    sim.fights.set(id, fight);
  }
  for (const { id, corners, end } of listOf<{ id: number; corners: number[]; end: number }>(read, 'routes')) {
    sim.routes.stored.set(id, { corners: Int32Array.from(corners), end });
  }
  for (const [id, request] of listOf<[number, Request]>(read, 'searches')) sim.routes.queue.set(id, request);
  for (const [id, hits] of listOf<[number, Hit[]]>(read, 'hits')) sim.mailbox.hits.set(id, hits);
  for (const [id, key] of listOf<[number, string]>(read, 'pets')) sim.pets.add(id, key);
  for (const [id, ticks] of listOf<[number, number]>(read, 'idleLimits')) sim.idleLimits.set(id, ticks);
  for (const timer of listOf<Timer>(read, 'idleTimers')) sim.idleTimers.set(timer);
  for (const timer of listOf<Timer>(read, 'tauntTimers')) sim.tauntTimers.set(timer);
}
