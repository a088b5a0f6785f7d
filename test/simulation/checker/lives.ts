/** Births, removals, and the timers and caps of sources. */
import { chunkOf, type Creature, demand, type EventOf, gap, type Ledger, type Place, type Source } from './ledger.ts';

/** The fields of Hytale's JSON that the simulation uses. */
interface Rule {
  NPCs: { Id?: string; Name?: string; RealtimeRespawnTime?: number }[];
  MaxSpawnedNPCs: number;
  ManualTrigger: boolean;
  SuppressionRadius: number;
  SuppressSpawnMarkers: boolean;
}

const LONGEST_RETRY_MS = 32_000;
const FOLDERS = { marker: 'markers', beacon: 'beacons', suppressor: 'suppression', world: 'world' } as const;

export function ruleOf({ options }: Ledger, kind: string, id: string) {
  return options.rules![FOLDERS[kind as keyof typeof FOLDERS]]![id] as Rule | undefined;
}

export function addSource(ledger: Ledger, name: string, kind: Source['kind'], at: Place, uses: string, count = 0) {
  const owed = Array.from({ length: count }, () => Math.max(1, ledger.tick));
  const source: Source = { name, kind, at, uses, dues: [], owed, respawnTicks: 0, filledTick: 0, trigger: null };
  ledger.sources.set(name, source);
  return source;
}

export function born(ledger: Ledger, event: EventOf<'spawned'>) {
  const { creature: id, template, kind } = event;
  demand(id > ledger.lastId, 'no id is reused');
  demand(ledger.creatures.size < ledger.limit('creatures'), 'caps hold: limits.creatures');
  demand(ledger.chunks.has(chunkOf(event.at)), 'nothing spawns where no chunk is loaded');
  const source = event.source === null ? null : ledger.sources.get(event.source);
  demand(source !== undefined && (source?.kind ?? kind) === kind, 'a creature comes from a source that is there');
  if (kind === 'point') fromPoint(ledger, source!, event);
  else if (kind !== 'host' && kind !== 'summon') fromRule(ledger, source, event);
  const leader = ledger.creatures.get(event.flock ?? 0);
  const creature: Creature = {
    id,
    template,
    kind,
    source,
    chunk: kind === 'world' ? (leader?.chunk ?? chunkOf(event.at)) : null,
    owner: null,
    stays: false,
    pays: kind === 'summon' ? false : null,
    health: ledger.templates.get(template)!.health,
    woundedTick: ledger.tick,
    hasRested: false,
    isReturning: false,
    isParked: false,
    hasFailed: false,
    corpse: null,
    target: null,
    damageBy: new Map(),
    readyTick: new Map(),
    cast: null,
  };
  ledger.lastId = id;
  ledger.creatures.set(id, creature);
  return creature;
}

function fromPoint(ledger: Ledger, point: Source, { template }: EventOf<'spawned'>) {
  demand(template === point.uses, 'a spawn point makes its own template');
  noteDues(ledger, point);
  demand(point.owed.pop(), 'timers are exact: the spawn point owes nothing yet');
  if (point.pool === undefined) return;
  const sharing = [...ledger.sources.values()].filter(({ pool }) => pool === point.pool);
  const waiting = sharing.flatMap(({ dues }) => dues).filter((due) => due > ledger.timerTick);
  const held = ledger.living(({ source }) => source?.pool === point.pool).length + waiting.length;
  demand(held < ledger.options.spawnPools![point.pool].max!, 'caps hold: a spawn pool');
}

function noteDues(ledger: Ledger, point: Source) {
  for (const due of point.dues) if (due <= ledger.timerTick) point.owed.push(ledger.tick);
  point.dues = point.dues.filter((due) => due > ledger.timerTick);
}

function fromRule(ledger: Ledger, source: Source | null, event: EventOf<'spawned'>) {
  const { kind, at, template } = event;
  const rule = ruleOf(ledger, kind, event.rule!);
  const entry = rule?.NPCs.find(({ Id, Name }) => (Id ?? Name) === template);
  demand(rule && entry && (source?.uses ?? event.rule) === event.rule, 'a rule spawns only its own entries');
  const leads = (event.flock ?? event.creature) === event.creature;
  const held = source ? ledger.living((other) => other.source === source).length : 0;
  if (kind === 'beacon') demand(held < rule.MaxSpawnedNPCs, 'caps hold: MaxSpawnedNPCs');
  if (kind === 'marker' && source) {
    demand(leads ? held === 0 : source.filledTick === ledger.tick, 'caps hold: a marker has one flock at a time');
    if (rule.ManualTrigger) demand(event.input === source.trigger, 'a manual marker waits for its trigger');
    else demand(ledger.timerTick >= (source.dues[0] ?? 0), 'timers are exact: the marker is early');
    source.filledTick = ledger.tick;
    source.respawnTicks = ledger.ticksOf(entry.RealtimeRespawnTime! * 1000);
  }
  if (kind === 'world') {
    const { perChunk, minPlayerDistance } = ledger.options.worldSpawns!;
    if (leads) demand(ledger.living(({ chunk }) => chunk === chunkOf(at)).length < perChunk!, 'caps hold: perChunk');
    demand(
      ledger.watchers.every((player) => gap(player, at) >= minPlayerDistance!),
      'world rules keep minPlayerDistance',
    );
  }
  for (const other of ledger.sources.values()) {
    const shrine = other.kind === 'suppressor' && ruleOf(ledger, other.kind, other.uses);
    if (!shrine || !leads || (kind === 'marker' && !shrine.SuppressSpawnMarkers)) continue;
    const isTarget = ledger.templates.get(template)!.groups.includes('Aggressive');
    demand(!isTarget || gap(other.at, at) > shrine.SuppressionRadius, 'a suppressor blocks its groups');
  }
}

export function endLife(ledger: Ledger, creature: Creature) {
  const { source } = creature;
  creature.cast = creature.owner = creature.target = null;
  if (source?.kind === 'marker') source.dues = [ledger.timerTick + source.respawnTicks];
  if (source?.kind !== 'point') return;
  source.dues.push(ledger.timerTick + ledger.ticksOf(ledger.templates.get(source.uses)!.respawnTimerMs));
}

const isDue = ({ tick, timerTick }: Ledger, { corpse }: Creature) =>
  corpse !== null && timerTick >= corpse.due && tick >= corpse.notBefore;

export function removed(ledger: Ledger, creature: Creature, { reason, input }: EventOf<'removed'>) {
  const { kind, source, corpse, hasFailed } = creature;
  demand((reason === 'host' || reason === 'unloaded') === (input !== undefined), 'only an input removes as the host');
  if (reason === 'corpse') demand(isDue(ledger, creature), 'timers are exact: the corpse goes early');
  else if (reason === 'fault') demand(hasFailed, 'a removal for a fault follows a fault');
  else if (reason === 'summoner')
    demand(kind === 'summon' && !corpse && !creature.owner, 'only a living summon is dismissed');
  else if (reason === 'script') demand(!corpse, 'a script removes only a living creature');
  else if (reason === 'unloaded') demand(!source && /world|beacon/.test(kind), 'what was placed is parked');
  else if (reason !== 'host') {
    const kinds = { idle: /beacon|summon/, vacant: /beacon/, far: /world/, time: /world/ }[reason];
    demand(kinds.test(kind) && !corpse, `only a living creature of some kinds is removed as ${reason}`);
    demand(creature.target === null || creature.isParked, 'no rule removes a creature that is fighting');
  }
  if (!corpse) endLife(ledger, creature);
  ledger.creatures.delete(creature.id);
  const isLast = source?.kind === 'host' && ![...ledger.creatures.values()].some((other) => other.source === source);
  if (isLast) ledger.sources.delete(source.name);
}

/** What should have happened by the end of a tick has. */
export function checkNothingIsLate(ledger: Ledger) {
  const { tick, limitTick } = ledger;
  for (const creature of ledger.creatures.values()) {
    demand(!isDue(ledger, creature), `timers are exact: the corpse of ${creature.id} is still there`);
    const isLeft = creature.owner !== null && !creature.stays && !ledger.players.has(creature.owner);
    demand(!isLeft || creature.isParked, `the pet ${creature.id} is in the world, and its owner is not`);
    demand(!creature.hasFailed || creature.corpse, `${creature.id} is still there after its fault`);
    demand((creature.cast?.endsTick ?? Infinity) > tick, `timers are exact: the cast of ${creature.id} has not ended`);
  }
  for (const { key, respawnTick } of ledger.players.values()) {
    demand((respawnTick ?? Infinity) > tick, `timers are exact: ${key} has not been brought back`);
  }
  for (const point of ledger.sources.values()) {
    point.trigger = null;
    if (point.kind !== 'point') continue;
    noteDues(ledger, point);
    if (point.owed.length === 0 || point.pool !== undefined || !hasOpenGround(ledger, point.at)) continue;
    const late = point.owed.includes(tick) ? limitTick < tick : tick - limitTick > ledger.ticksOf(LONGEST_RETRY_MS);
    demand(!late, `timers are exact: ${point.name} owes a creature, and no limit held it back`);
  }
}

function hasOpenGround({ chunks, disturbed }: Ledger, at: Place) {
  const [x, , z] = at;
  const isInside = ({ min, max }: (typeof disturbed)[0]) => x >= min[0] && x < max[0] && z >= min[1] && z < max[1];
  return chunks.has(chunkOf(at)) && !disturbed.some(isInside);
}
