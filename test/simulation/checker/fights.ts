/** Damage, death and rewards. Each follows at once from its cause, so these events are demanded, never just accepted. */
import { bearerOf, endEffectsByDeath, hasAreaDue, isStunned, mayCast, noteDamage, pulse, weigh } from './effects.ts';
import { mayHaveHealed, regain } from './healing.ts';
import { type Actor, type Creature, demand, type EventOf, type Ledger, type Player } from './ledger.ts';
import { endLife } from './lives.ts';

export function wound(ledger: Ledger, creature: Creature, by: Actor | null, dealt: number) {
  if (ledger.next?.type === 'damaged') regain(ledger, creature, ledger.next.health + ledger.next.damage);
  const damage = Math.min(dealt, creature.health);
  if (damage > 0) {
    creature.hasRested = creature.damageBy.size > 0 && (creature.hasRested || mayHaveHealed(ledger, creature));
    creature.woundedTick = ledger.tick;
  }
  creature.health -= damage;
  ledger.take('health adds up', 'damaged', { creature: creature.id, by, damage, health: creature.health });
  const credited = (typeof by === 'number' && ledger.creatures.get(by)?.owner) || by;
  if (credited !== null && damage > 0) {
    const player = typeof credited === 'string' ? ledger.players.get(credited) : undefined;
    creature.damageBy.set(credited, { damage: damage + (creature.damageBy.get(credited)?.damage ?? 0), player });
  }
  if (damage > 0) noteDamage(ledger, creature);
  if (creature.health > 0) return;
  endEffectsByDeath(ledger, creature);

  const { id, template, cast } = creature;
  if (cast) ledger.take('death cancels a cast', 'castCancelled', { creature: id, spell: cast.spell });
  const counted = Array.from(creature.damageBy, ([by, { damage }]) => ({ by, damage }));
  const damageBy =
    ledger.next?.type === 'killed' && isShortened(ledger, creature, ledger.next) ? ledger.next.damageBy : counted;
  const source = creature.source?.name ?? null;
  ledger.take('a death is settled at once', 'killed', { creature: id, template, source, by, damageBy });
  const { bodyRemoveTimerMs, script } = ledger.templateOf(creature);
  // A script has its last word in the think that follows.
  const notBefore = ledger.tick + (script === 'warlock' || script === 'clumsy' ? +(ledger.phase === 'commit') : 0);
  const pays = creature.pays ?? creature.owner === null;
  endLife(ledger, creature);
  creature.corpse = { due: ledger.timerTick + ledger.ticksOf(bodyRemoveTimerMs), notBefore };
  if (!pays) return;
  if (JSON.stringify(damageBy) !== JSON.stringify(counted)) return payAtMost(ledger, creature);
  const { dealt: byPlayers, total } = playersPart(ledger, creature);
  const shares = shareOut(
    ledger,
    creature,
    credited,
    Math.floor((ledger.templateOf(creature).experience * byPlayers) / total),
  );
  for (const { player, gain } of shares) if (gain > 0) earn(ledger, player, gain);
  if (byPlayers * 2 >= total)
    dropLoot(ledger, creature, shares.toSorted((a, b) => b.gain - a.gain).at(0)?.player.key ?? null);
}

/** Whether the list differs only by damage that has healed, or that those who have gone dealt. */
function isShortened(ledger: Ledger, { damageBy, hasRested }: Creature, killed: EventOf<'killed'>) {
  const told = new Map(killed.damageBy.map(({ by, damage }) => [by, damage]));
  const hasGone = (by: Actor) => (typeof by === 'string' ? ledger.leftTick.has(by) : !ledger.creatures.has(by));
  const fits = ([by, { damage }]: [Actor, { damage: number }]) =>
    hasRested || hasGone(by) ? (told.get(by) ?? 0) <= damage : told.get(by) === damage;
  return [...damageBy].every(fits) && [...told.keys()].every((by) => damageBy.has(by));
}

function payAtMost(ledger: Ledger, creature: Creature) {
  let left = ledger.templateOf(creature).experience;
  for (
    let event;
    (event = ledger.next)?.type === 'experience' && event.input === ledger.events[ledger.read - 1].input;
  ) {
    demand((left -= event.gain) >= 0 && creature.damageBy.has(event.player), 'XP adds up: more than was earned');
    earn(ledger, ledger.players.get(event.player)!, event.gain);
  }
  if (ledger.next?.type === 'loot') dropLoot(ledger, creature, ledger.next.player);
}

/** Damage by creatures that no player owns cuts the reward. */
function playersPart(ledger: Ledger, { id, damageBy }: Creature) {
  const sum = (test: (by: Actor) => boolean) =>
    [...damageBy].reduce((sum, [by, { damage }]) => sum + (test(by) ? damage : 0), 0);
  const [dealt, total] = [sum((by) => typeof by === 'string'), sum((by) => by !== id)];
  return ledger.options.credit === 'lastHit' || dealt === total ? { dealt: 1, total: 1 } : { dealt, total };
}

function shareOut(ledger: Ledger, creature: Creature, killer: Actor | null, experience: number) {
  const hitters = [...creature.damageBy].flatMap(([key, entry]) => (typeof key === 'string' ? { key, ...entry } : []));
  const stayed = hitters.filter(({ key, player }) => player && player === ledger.players.get(key));
  const { credit } = ledger.options;
  if (credit !== 'shared') {
    const most = Math.max(...hitters.map(({ damage }) => damage));
    const winner = hitters.find(({ key, damage }) =>
      credit === 'lastHit' ? key === killer : credit === 'firstHit' || damage === most,
    );
    return winner && stayed.includes(winner) ? [{ player: winner.player!, gain: experience }] : [];
  }
  // Who gets the odd points is the runtime's choice; that they add up, and that each is fair to a point, is not.
  const total = stayed.reduce((sum, { damage }) => sum + damage, 0);
  const paid: EventOf<'experience'>[] = [];
  for (let i = ledger.read, event; /^(experience|levelUp)$/.test((event = ledger.events[i])?.type); i++) {
    if (event.type === 'experience' && event.input === ledger.events[ledger.read - 1].input) paid.push(event);
  }
  const shares = stayed.map(({ key, player, damage }) => {
    const gain = paid.find((event) => event.player === key)?.gain ?? 0;
    demand(Math.abs(gain - (experience * damage) / total) < 1, `XP adds up: ${key}'s share is not by damage`);
    return { player: player!, gain };
  });
  const sum = shares.reduce((sum, { gain }) => sum + gain, 0);
  demand(sum === (total > 0 ? experience : 0), `XP adds up: the shares of ${experience} come to ${sum}`);
  return shares;
}

export function earn(ledger: Ledger, player: Player, gain: number) {
  const levels = ledger.options.levels!;
  const reached: number[] = [];
  for (player.experience += gain; player.experience >= levels[player.level - 1]; reached.push(++player.level)) {
    player.experience -= levels[player.level - 1];
  }
  const { key, experience, level } = player;
  ledger.take('XP adds up', 'experience', { player: key, gain, experience, level });
  for (const level of reached) {
    ledger.take('XP adds up', 'levelUp', { player: key, level, required: levels[level - 1] ?? null });
  }
}

function dropLoot(ledger: Ledger, creature: Creature, player: string | null) {
  const { loot } = ledger.templateOf(creature);
  const items =
    ledger.next?.type === 'loot' ? ledger.take('loot', 'loot', { creature: creature.id, player }).items : [];
  for (const { item, chance, count } of loot) {
    const found = items.find((drop) => drop.item === item)?.count;
    demand(
      found ? chance! > 0 && found >= count![0] && found <= count![1] : chance! < 1,
      `loot: ${item} is off its table`,
    );
  }
  demand(
    items.every(({ item }) => loot.some((line) => line.item === item)),
    'loot: an item is not in the table',
  );
}

export function woundPlayer(ledger: Ledger, player: Player, by: Actor | null, damage: number) {
  if (damage > 0) noteDamage(ledger, player);
  if (player.health === null) return;
  player.health = Math.max(0, player.health - damage);
  if (player.health === 0) killPlayer(ledger, player, by);
}

export function killPlayer(ledger: Ledger, player: Player, by: Actor | null) {
  endEffectsByDeath(ledger, player);
  ledger.take('a player dies with the last point of health', 'playerDied', { player: player.key, by });
  const rules = ledger.options.director?.rules as { respawnSeconds: number } | undefined;
  player.alive = false;
  player.health &&= 0;
  player.respawnTick = rules ? ledger.tick + ledger.ticksOf(rules.respawnSeconds * 1000) : null;
}

/** Whether it has a way to its attackers is more than the checker can know. */
export const mayEvade = (ledger: Ledger, id: number) =>
  (ledger.templateOf(ledger.creatures.get(id)!).evades ?? ledger.options.evades) !== false;

/** A creature strikes, or its spell lands. */
export function act(ledger: Ledger, creature: Creature, id: string | null) {
  const { tick } = ledger;
  const template = ledger.templateOf(creature);
  const spell = id === null ? null : template.spells[id];
  demand(!isStunned(ledger, creature), 'a stunned creature does not attack');
  demand(!spell || mayCast(ledger, creature), 'a silenced creature casts nothing');
  demand(tick >= (creature.readyTick.get(id) ?? 0), 'timers are exact: this attack is early');
  creature.readyTick.set(id, tick + ledger.ticksOf(spell ? spell.cooldownMs! : template.attackIntervalMs));
  if (spell?.castMs) {
    demand(creature.cast?.spell === id && creature.cast.endsTick === tick, 'timers are exact: no such cast ends now');
    creature.cast = null;
  }
}

export function attack(ledger: Ledger, creature: Creature, { target, damage, spell: id }: EventOf<'attack'>) {
  const template = ledger.templateOf(creature);
  const spell = id === null ? null : template.spells[id];
  if (spell?.radius) demand(hasAreaDue(ledger, creature, id!), 'timers are exact: no area strikes now');
  else {
    demand(target === creature.target, 'a creature attacks the target that it announced');
    act(ledger, creature, id);
  }
  const struck = bearerOf(ledger, target);
  const dealt = struck && weigh(ledger, creature.id, struck, spell ? spell.damage! : template.attackDamage);
  demand(
    !struck || damage === dealt || (damage === 0 && typeof target === 'number' && mayEvade(ledger, target)),
    'an attack deals what its template or spell says',
  );
  if (typeof target === 'string') {
    const player = ledger.players.get(target);
    demand(player?.alive, 'only a living player is attacked');
    return woundPlayer(ledger, player, creature.id, damage);
  }
  const victim = ledger.creatures.get(target);
  demand(victim && !immunityOf(victim), 'one death per life: the victim cannot be hit');
  wound(ledger, victim, creature.id, damage);
}

export function immunityOf({ corpse, isParked, isReturning }: Creature) {
  return corpse ? 'dead' : isParked ? 'parked' : isReturning ? 'returning' : undefined;
}

export function acceptPulse(ledger: Ledger, event: EventOf<'attack' | 'damaged' | 'playerHealed'>) {
  if (event.type === 'damaged') {
    const creature = ledger.creatures.get(event.creature)!;
    const { by, amount } = pulse(ledger, creature, event.effect!, event.by);
    demand(!immunityOf(creature), 'one death per life: the victim cannot be hit');
    ledger.read--;
    return wound(
      ledger,
      creature,
      by,
      event.damage === 0 && mayEvade(ledger, creature.id) ? 0 : weigh(ledger, by, creature, amount),
    );
  }
  const player = ledger.players.get(event.type === 'attack' ? (event.target as string) : event.player)!;
  const { by, amount } = pulse(
    ledger,
    player,
    event.effect!,
    event.type === 'attack' ? event.creature || null : undefined,
  );
  if (event.type === 'attack') {
    demand(event.damage === weigh(ledger, by, player, amount), 'a pulse deals what its effect says');
    return woundPlayer(ledger, player, by, event.damage);
  }
  player.health &&= Math.min(player.maxHealth!, player.health + amount);
  demand(event.health === player.health, 'health adds up: after a pulse');
}
