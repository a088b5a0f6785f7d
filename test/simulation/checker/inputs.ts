/** For each input: why it must be refused or, if it must not, what it does. */
import type { Input } from '../../../dist/index.js';
import { effectsOf, effectStarted, endAreasByRemoval, isImmune, weigh } from './effects.ts';
import { earn, immunityOf, killPlayer, mayEvade, wound, woundPlayer } from './fights.ts';
import { regain } from './healing.ts';
import { type Actor, chunkOf, type Creature, demand, type EventOf, type Ledger, type Player } from './ledger.ts';
import { addSource, born, removed, ruleOf } from './lives.ts';

type InputOf<Type> = Input & { type: Type };
type Refusal = string | void;
type Handler<Type> = (ledger: Ledger, input: InputOf<Type>, number: number) => Refusal;

/** For a refusal that rests on what the checker cannot know: whether the runtime says so. */
const says = ({ next }: Ledger, number: number, reason: string) =>
  next?.type === 'refused' && next.input === number && next.reason === reason;

const isKnown = ({ players, creatures }: Ledger, by: Actor | undefined) =>
  by === undefined || (typeof by === 'string' ? players.has(by) : creatures.has(by));

/** A blow or a heal may outlast its maker. */
const wasKnown = (ledger: Ledger, by: Actor | undefined) =>
  typeof by === 'number'
    ? by <= ledger.lastId
    : isKnown(ledger, by) || ledger.tick <= (ledger.leftTick.get(by!) ?? -Infinity) + ledger.ticksOf(10_000);

function find(ledger: Ledger, reference: InputOf<'kill'>['creature']): Creature | undefined {
  if (typeof reference === 'number') return ledger.creatures.get(reference);
  const members = [...ledger.creatures.values()].filter(({ source }) => source?.name === reference.source);
  return members.find(({ corpse }) => !corpse) ?? members[0];
}

function onCreature(
  ledger: Ledger,
  input: { type: string; creature?: any; by?: Actor },
  act: (creature: Creature) => Refusal,
) {
  const knows = input.type === 'taunt' || input.type === 'threat' ? isKnown : wasKnown;
  const creature = find(ledger, input.creature);
  return creature ? (immunityOf(creature) ?? (knows(ledger, input.by) ? act(creature) : 'unknown')) : 'unknown';
}

function onPlayer(ledger: Ledger, { player: key }: { player?: string }, act: (player: Player) => Refusal) {
  const player = ledger.players.get(key!);
  return player ? act(player) : 'unknown';
}

function remove(ledger: Ledger, creature: Creature) {
  const { id, cast } = creature;
  if (cast) ledger.take('removal cancels a cast', 'castCancelled', { creature: id });
  endAreasByRemoval(ledger, creature);
  removed(ledger, creature, ledger.take('the host removes', 'removed', { creature: id, reason: 'host' }));
}

export function respawn(player: Player, { at, protectedUntil = 0 }: EventOf<'playerSpawned'>) {
  Object.assign(player, { at, protectedUntil, alive: true, health: player.maxHealth, respawnTick: null });
}

export function place(ledger: Ledger, { spawnPoint, marker, beacon, suppressor }: Omit<InputOf<'place'>, 'type'>) {
  const { name, at } = (spawnPoint ?? marker ?? beacon ?? suppressor)!;
  const kind = spawnPoint ? 'point' : marker ? 'marker' : beacon ? 'beacon' : 'suppressor';
  const uses = spawnPoint?.template ?? (marker ?? beacon ?? suppressor)!.rule;
  if (ledger.sources.has(name)) return 'duplicate';
  if ([...ledger.sources.values()].filter(({ kind }) => kind !== 'host').length >= ledger.limit('sources'))
    return 'limit';
  if (!(spawnPoint ? Object.hasOwn(ledger.options.templates!, uses) : ruleOf(ledger, kind, uses))) return 'unknown';
  addSource(ledger, name, kind, at!, uses, spawnPoint?.count).pool = spawnPoint?.spawnPool;
}

export const HANDLERS: { [Type in Input['type']]: Handler<Type> } = {
  join(ledger, { player: key, at, level = 1, experience = 0, health = null as never }) {
    if (ledger.players.has(key)) return 'duplicate';
    if (ledger.players.size >= ledger.limit('players')) return 'limit';
    const life = { health, maxHealth: health, alive: true, protectedUntil: 0, respawnTick: null };
    return void ledger.players.set(key, { key, at, level, experience, ...life });
  },
  leave: (ledger, input) =>
    onPlayer(ledger, input, ({ key }) => {
      ledger.players.delete(key);
      ledger.leftTick.set(key, ledger.tick);
    }),
  die: (ledger, input) =>
    onPlayer(ledger, input, (player) => (player.alive ? killPlayer(ledger, player, null) : 'dead')),
  move: (ledger, input) => onPlayer(ledger, input, (player) => void (player.at = input.at)),
  revive: (ledger, input) =>
    onPlayer(ledger, input, (player) =>
      player.alive
        ? 'alive'
        : respawn(player, ledger.take('revive', 'playerSpawned', { player: player.key, at: input.at, site: null })),
    ),
  setPlayer: (ledger, input) =>
    onPlayer(ledger, input, (player) => {
      if (input.maxHealth === undefined) return;
      player.maxHealth = input.maxHealth;
      player.health = player.alive ? Math.min(player.health ?? Infinity, input.maxHealth) : 0;
    }),
  grantExperience: (ledger, input) => onPlayer(ledger, input, (player) => earn(ledger, player, input.amount)),
  hit(ledger, input, number) {
    const { by = null, damage } = input;
    if (!input.player)
      return onCreature(ledger, input, (creature) =>
        isImmune(ledger, creature)
          ? 'immune'
          : by !== null &&
              creature.owner === null &&
              mayEvade(ledger, creature.id) &&
              says(ledger, number, 'unreachable')
            ? 'unreachable'
            : wound(ledger, creature, by, weigh(ledger, by, creature, damage)),
      );
    return onPlayer(ledger, input, (player) => {
      if (!wasKnown(ledger, input.by)) return 'unknown';
      if (!player.alive) return 'dead';
      if (ledger.tick <= player.protectedUntil && says(ledger, number, 'protected')) return 'protected';
      if (isImmune(ledger, player)) return 'immune';
      const dealt = weigh(ledger, by, player, damage);
      if (ledger.options.damage || dealt !== damage)
        ledger.take('a changed hit is told', 'attack', { target: player.key, damage: dealt });
      return woundPlayer(ledger, player, by, dealt);
    });
  },
  kill: (ledger, input) => onCreature(ledger, input, (creature) => wound(ledger, creature, input.by ?? null, Infinity)),
  heal(ledger, input) {
    if (input.player) {
      return onPlayer(ledger, input, (player) =>
        !player.alive
          ? 'dead'
          : !wasKnown(ledger, input.by)
            ? 'unknown'
            : void (player.health &&= Math.min(player.maxHealth!, player.health + input.amount)),
      );
    }
    return onCreature(ledger, input, (creature) => {
      if (ledger.next?.type === 'healed') regain(ledger, creature, ledger.next.health - ledger.next.amount);
      const amount = Math.min(input.amount, ledger.templateOf(creature).health - creature.health);
      ledger.take('health adds up', 'healed', { creature: creature.id, amount, health: (creature.health += amount) });
    });
  },
  despawn(ledger, input) {
    const creature = find(ledger, input.creature);
    return creature ? remove(ledger, creature) : 'unknown';
  },
  taunt: (ledger, input, number) =>
    onCreature(ledger, input, () => (says(ledger, number, 'untargetable') ? 'untargetable' : undefined)),
  threat: (ledger, input, number) =>
    onCreature(ledger, input, () => (says(ledger, number, 'untargetable') ? 'untargetable' : undefined)),
  control: (ledger, input) =>
    onCreature(ledger, input, (creature) => {
      const isHarmful = input.stun || input.speedFactor! < 1;
      if ((isHarmful && isImmune(ledger, creature)) || ledger.templateOf(creature).immuneTo.includes('control'))
        return 'immune';
      if (input.stun && creature.cast) ledger.take('a stun cancels a cast', 'castCancelled', { creature: creature.id });
      if (input.stun) creature.cast = null;
      if (input.durationMs === 0) return;
      const endTick = ledger.tick + ledger.ticksOf(input.durationMs);
      const endsTick = Math.max(endTick, effectsOf(creature).get('control')?.endTick ?? 0);
      effectStarted(
        ledger,
        ledger.take('control', 'effectStarted', { creature: creature.id, effect: 'control', endsTick }),
      );
      const running = effectsOf(creature).get('control')!;
      if (input.stun) running.stunTick = Math.max(running.stunTick, endTick);
    }),
  effect(ledger, { creature, player, effect, by, remove: removes }, number) {
    const bearer = player === undefined ? find(ledger, creature!) : ledger.players.get(player);
    const rule = ledger.options.effects![effect];
    if (!bearer || (!rule && !(removes && effect === 'control'))) return 'unknown';
    const running = effectsOf(bearer).get(effect);
    if (removes && running) running.owed = 'removed';
    if (removes) return;
    if (!isKnown(ledger, by) && says(ledger, number, 'unknown')) return 'unknown';
    const shield = 'key' in bearer ? (bearer.alive ? undefined : 'dead') : immunityOf(bearer);
    if (shield) return shield;
    const isHarmful = !rule.immune && !rule.heal && !rule.damageDealtFactor;
    for (const reason of ['protected', 'unreachable']) if (isHarmful && says(ledger, number, reason)) return reason;
    if (isHarmful && isImmune(ledger, bearer)) return 'immune';
    if (!('key' in bearer) && ledger.templateOf(bearer).immuneTo.includes(effect)) return 'immune';
    const starts = ledger.events.some((event) => event.type === 'effectStarted' && event.input === number);
    demand(starts, 'an effect that is not refused starts');
  },
  push: (ledger, input) => onCreature(ledger, input, (creature) => void (creature.wasPushed = true)),
  spawn(ledger, { template, at, name, owner, rewards, with: overrides }, number) {
    if (!Object.hasOwn(ledger.options.templates!, template) || !isKnown(ledger, owner)) return 'unknown';
    const named = ledger.sources.get(name!);
    if (named && named.kind !== 'host') return 'duplicate';
    if (ledger.creatures.size >= ledger.limit('creatures')) return 'limit';
    if (!ledger.chunks.has(chunkOf(at)) || says(ledger, number, 'room')) return 'room';
    if (name && !named) addSource(ledger, name, 'host', at, template);
    const event = ledger.take('spawn', 'spawned', {
      template,
      kind: 'host',
      source: name ?? null,
      data: overrides?.data,
    });
    const pays = owner || rewards === false ? (rewards ?? false) : null;
    return void Object.assign(born(ledger, event), { owner: owner ?? null, pays });
  },
  setCreature(ledger, { creature: reference, template, owner, stance, at, home, health }, number) {
    const creature = find(ledger, reference);
    if (!creature || creature.corpse) return creature ? 'dead' : 'unknown';
    if ((template && !Object.hasOwn(ledger.options.templates!, template)) || !isKnown(ledger, owner ?? undefined))
      return 'unknown';
    const keeper = owner === undefined ? creature.owner : owner;
    if (stance && keeper === null) return 'noOwner';
    if (at && creature.owner !== null && creature.isParked && says(ledger, number, 'parked')) return 'parked';
    if ((at || home) && says(ledger, number, 'room')) return 'room';
    if (keeper !== creature.owner) {
      Object.assign(creature, { owner: keeper, stays: false });
      creature.damageBy.clear();
    }
    if (stance) creature.stays = stance === 'stay';
    const told = ledger.events.findLast(
      (event) => event.type === 'changed' && event.input === number && event.creature === creature.id,
    ) as EventOf<'changed'> | undefined;
    demand(told?.owner === keeper, 'a change is announced, with its owner');
    // A pet that is then fetched leaves its fight, which may take back what its script had made it.
    if (keeper !== null) return;
    demand(told.template === (template ?? told.template), 'a change is announced, with its template');
    const full = ledger.templates.get(told.template)!.health;
    demand(!health || told.health === Math.min(health, full), 'health adds up: the host has set it');
  },
  tell(ledger, input) {
    const creature = find(ledger, input.creature);
    if (!creature || creature.corpse) return creature ? 'dead' : 'unknown';
    return ledger.templateOf(creature).script === 'warlock' ? undefined : 'noScript';
  },
  place,
  trigger(ledger, { name }, number) {
    const marker = ledger.sources.get(name);
    if (marker?.kind !== 'marker') return 'unknown';
    if (!ruleOf(ledger, 'marker', marker.uses)?.ManualTrigger) return 'notManual';
    if (marker.trigger !== null || ledger.living(({ source }) => source === marker).length > 0) return 'occupied';
    return void (marker.trigger = number);
  },
  remove(ledger, { name }) {
    const source = ledger.sources.get(name);
    if (!source) return 'unknown';
    for (const creature of ledger.creatures.values()) if (creature.source === source) remove(ledger, creature);
    return void ledger.sources.delete(name);
  },
  publish() {},
  setClock() {},
  skipTime(ledger, { durationMs }) {
    const ticks = ledger.ticksOf(durationMs);
    ledger.skippedTicks += ticks;
    for (const player of ledger.players.values())
      player.respawnTick &&= Math.max(ledger.tick, player.respawnTick - ticks);
  },
  loadChunk({ chunks, options }, { chunk: { at } }) {
    if (!chunks.has(at.join()) && chunks.size >= (options.limits?.chunks ?? Infinity)) return 'limit';
    return void chunks.add(at.join());
  },
  // These worlds are of blocks, which have no links.
  setLink: () => 'unknown',
  unloadChunk(ledger, { chunk: [x, z] }) {
    if (!ledger.chunks.delete(`${x},${z}`)) return 'unknown';
    // Its creatures are the chunk's no longer, wherever they are; and a point there may have tried and failed.
    for (const creature of ledger.creatures.values()) if (creature.chunk === `${x},${z}`) creature.chunk = null;
    return void ledger.disturbed.push({ min: [x * 32, z * 32], max: [x * 32 + 32, z * 32 + 32] });
  },
  patch: (ledger, input, number) => (says(ledger, number, 'unloaded') ? 'unloaded' : void ledger.disturbed.push(input)),
};
