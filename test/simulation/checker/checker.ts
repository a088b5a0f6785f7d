import type { Input, TickResult, WorldEvent, WorldOptions } from '../../../dist/index.js';
import { changed, disengaged } from './changes.ts';
import {
  areaEnded,
  areaStarted,
  checkNoEffectIsLate,
  countPulseEvents,
  effectEnded,
  effectStarted,
  isStunned,
} from './effects.ts';
import { acceptPulse, act, attack, immunityOf } from './fights.ts';
import { regain } from './healing.ts';
import { HANDLERS, place, respawn } from './inputs.ts';
import { demand, type EventOf, Ledger, type Template, Violation } from './ledger.ts';
import { born, checkNothingIsLate, removed } from './lives.ts';

/** Is told a world's options, inputs and events, and nothing else. It throws at the first event that breaks a rule. */
export class Checker {
  private readonly ledger: Ledger;
  private queued: Input[] = [];
  private inputs = 0;

  constructor(options: WorldOptions) {
    const ledger = (this.ledger = new Ledger(options));
    const { min, max, patches } = options.terrain as { min: number[]; max: number[]; patches: Ledger['disturbed'] };
    for (let x = min[0]; x < max[0]; x += 32) {
      for (let z = min[1]; z < max[1]; z += 32) ledger.chunks.add(`${x / 32},${z / 32}`);
    }
    ledger.disturbed.push(...patches);
    this.reload({});
    for (const spawnPoint of options.spawnPoints!) place(ledger, { spawnPoint });
    for (const marker of options.markers!) place(ledger, { marker });
    for (const beacon of options.beacons!) place(ledger, { beacon });
    for (const suppressor of options.suppressors!) place(ledger, { suppressor });
  }

  send(input: Input) {
    this.queued.push(input);
  }

  reload(changes: WorldOptions) {
    const { ledger } = this;
    ledger.options = { ...ledger.options, ...changes };
    const fresh = new Map(Object.entries(ledger.options.templates as Record<string, Template>));
    for (const creature of ledger.living(({ template }) => fresh.has(template))) {
      const { health } = fresh.get(creature.template)!;
      const isUnhurt = creature.health === ledger.templateOf(creature).health;
      creature.health = isUnhurt ? health : Math.min(health, creature.health);
      for (const spell of creature.readyTick.keys()) if (spell !== null) creature.readyTick.delete(spell);
    }
    for (const [name, template] of fresh) ledger.templates.set(name, { ...template, spells: ledger.options.spells! });
  }

  tick({ tick, events }: TickResult) {
    const { ledger } = this;
    Object.assign(ledger, { events, read: 0, phase: 'intake', tick: ledger.tick + 1 });
    try {
      const isInOrder = events.every((event, seq) => event.tick === tick && event.seq === seq);
      demand(tick === ledger.tick && isInOrder, 'ticks and events are numbered in order');
      // Casts that a reload cut short.
      while (ledger.next?.type === 'castCancelled' && ledger.next.input === undefined) this.accept();
      this.acceptPulses();
      for (const [index, input] of this.queued.splice(0).entries()) this.apply(input, index);
      ledger.phase = 'commit';
      ledger.watchers = [...ledger.players.values()].filter(({ alive }) => alive).map(({ at }) => at);
      while (ledger.next) this.accept();
      ledger.read++;
      checkNothingIsLate(ledger);
      checkNoEffectIsLate(ledger);
    } catch (error) {
      const event = events[ledger.read - 1] as WorldEvent | undefined;
      if (error instanceof Violation && event) error.message += `\n  at ${JSON.stringify(event)}`;
      throw error;
    }
  }

  /** Regeneration sends no events, so it is told what reads say, and judges that. */
  readHealth(creatures: { id: number; health: number }[]) {
    for (const { id, health } of creatures) {
      const creature = this.ledger.creatures.get(id);
      if (creature) regain(this.ledger, creature, health);
    }
  }

  /** Who should be in the world, to set beside what its reads say. A returning creature's health is not known. */
  census() {
    const { creatures, players } = this.ledger;
    return {
      creatures: Array.from(creatures.values(), (creature) => ({
        id: creature.id,
        health: creature.isReturning ? null : creature.health,
        state: immunityOf(creature) ?? 'present',
      })),
      players: [...players.keys()].sort().map((key) => {
        const { level, experience, health, alive } = players.get(key)!;
        return { key, level, experience, health, alive };
      }),
    };
  }

  private acceptPulses() {
    const { ledger } = this;
    const count = countPulseEvents(ledger);
    while (ledger.read < count) this.accept();
    const isAftermath = (event?: WorldEvent) =>
      event?.input === undefined &&
      (event?.type === 'aggro'
        ? this.isThere(event.target)
        : event?.type === 'castCancelled' || (event?.type === 'effectEnded' && event.reason === 'damage'));
    if (count > 0) while (isAftermath(ledger.next)) this.accept();
  }

  private apply(input: Input, index: number) {
    const { ledger } = this;
    const number = ++this.inputs;
    const from = ledger.read;
    const handle = HANDLERS[input.type] as (ledger: Ledger, input: Input, number: number) => string | void;
    const reason = index < ledger.limit('inputsPerTick') ? handle(ledger, input, number) : 'limit';
    if (reason) ledger.take(`input ${JSON.stringify(input)}`, 'refused', { input: number, reason });
    // What these two bring about comes in the commit.
    else if (input.type !== 'place' && input.type !== 'trigger') while (ledger.next?.input === number) this.accept();
    const isMarked = ledger.events.slice(from, ledger.read).every((event) => event.input === number);
    demand(isMarked, `every event that input ${number} causes carries its number`);
  }

  /** Takes an event that the checker could not have foretold, if it is one that may happen now. */
  private accept() {
    const { ledger } = this;
    const event = ledger.events[ledger.read++];
    if (event.type === 'playerHealed' || ((event.type === 'attack' || event.type === 'damaged') && event.effect))
      return acceptPulse(ledger, event);
    switch (event.type) {
      case 'effectStarted':
        return effectStarted(ledger, event);
      case 'effectEnded':
        return effectEnded(ledger, event);
      case 'spawned':
        demand(event.kind !== 'host' && ledger.phase === 'commit', 'nobody asked for this creature');
        return void born(ledger, event);
      case 'refused':
        demand(ledger.phase === 'commit', 'an input that can apply is not refused');
        if (event.reason !== 'limit') return;
        demand(ledger.creatures.size === ledger.limit('creatures'), 'caps hold: no limit has been reached');
        return void (ledger.limitTick = ledger.tick);
      case 'playerSpawned':
      case 'playerWaiting': {
        const player = ledger.players.get(event.player);
        demand(player?.respawnTick === ledger.tick, 'timers are exact: the player is not due');
        if (event.type === 'playerSpawned') return respawn(player, event);
        return void (player.respawnTick += ledger.ticksOf(1000));
      }
      case 'damaged':
      case 'killed':
        throw new Violation('one death per life: nothing caused this');
      case 'experience':
      case 'levelUp':
      case 'loot':
        throw new Violation('XP adds up: nothing earned this');
      case 'playerDied':
        throw new Violation('a player dies with the last point of health');
      default:
        return this.acceptOfCreature(event);
    }
  }

  private acceptOfCreature(event: WorldEvent & { creature: number | null }) {
    const { ledger } = this;
    const creature = ledger.creatures.get(event.creature!);
    demand(creature, 'an event names a creature that is there');
    if (event.type === 'removed') return removed(ledger, creature, event);
    if (event.type === 'fault') return void (creature.hasFailed = true);
    if (event.type === 'custom') return;
    if (event.type === 'areaEnded') return areaEnded(creature, event);
    // Ground burns whatever has become of its caster.
    if (event.type === 'attack' && ledger.options.spells![event.spell!]?.radius) return attack(ledger, creature, event);
    if (event.type === 'changed') return changed(ledger, creature, event);
    if (event.type === 'disengaged') return disengaged(creature);
    const state = immunityOf(creature) ?? 'present';
    const needed = {
      unparked: /parked/,
      returned: /returning/,
      parked: /present|returning/,
      fell: /present|returning/,
    }[event.type as string];
    demand((needed ?? /present/).test(state), `a creature that is ${state} cannot do this`);
    switch (event.type) {
      case 'parked':
      case 'unparked':
        return void (creature.isParked = event.type === 'parked');
      case 'fell':
        return demand(creature.wasPushed && event.height > 0, 'only a push makes a creature fall');
      case 'aggro':
        demand(event.target !== creature.id, 'a creature does not fight itself');
        demand(this.isThere(event.target), 'a target is alive');
        return void (creature.target = event.target);
      case 'returning':
        demand(creature.owner === null, 'a pet never evades');
        demand(!creature.cast, 'returning cancels a cast');
        creature.damageBy.clear();
        creature.readyTick.clear();
        return void Object.assign(creature, { isReturning: true, target: null });
      case 'returned':
        return void Object.assign(creature, { isReturning: false, health: ledger.templateOf(creature).health });
      case 'attack':
        return attack(ledger, creature, event);
      case 'areaStarted':
        act(ledger, creature, event.spell);
        return areaStarted(creature, event);
      case 'castStarted':
        demand(!creature.cast && !isStunned(ledger, creature), 'one cast at a time, and none while stunned');
        demand(
          event.endsTick === ledger.tick + ledger.ticksOf(ledger.templateOf(creature).spells[event.spell].castMs!),
          'timers are exact: the length of a cast',
        );
        return void (creature.cast = event);
      case 'castCancelled':
        demand(creature.cast?.spell === event.spell, 'only a cast under way is cancelled');
        return void (creature.cast = null);
      default:
        return this.healBySpell(event as EventOf<'healed'>);
    }
  }

  /** The event names the patient and not the healer. */
  private healBySpell({ creature: id, amount, health }: EventOf<'healed'>) {
    const { ledger } = this;
    const { heal } = ledger.options.spells!.Mend;
    const creature = ledger.creatures.get(id)!;
    regain(ledger, creature, health - amount);
    demand(amount === Math.min(heal!, ledger.templateOf(creature).health - creature.health), 'health adds up: a heal');
    demand(health === (creature.health += amount), 'health adds up: after a heal');
    const [healer] = ledger
      .living(({ cast }) => cast?.spell === 'Mend' && cast.target === id && cast.endsTick === ledger.tick)
      .filter(
        ({ id }) => !ledger.events.slice(ledger.read).some((e) => e.type === 'castCancelled' && e.creature === id),
      );
    const canBeInstant = [...ledger.templates.values()].some(({ spells }) => spells.Mend.castMs === 0);
    demand(healer || canBeInstant, 'timers are exact: no such heal ends now');
    if (healer) healer.cast = null;
  }

  private isThere(actor: string | number) {
    const { players, creatures } = this.ledger;
    return typeof actor === 'string' ? players.get(actor)?.alive : creatures.get(actor)?.corpse === null;
  }
}
