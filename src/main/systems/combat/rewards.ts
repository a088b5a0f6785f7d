/** XP, levels and loot. */
import type { Template } from '../../../shared/content/compiled.ts';
import { describeThrow, ignoreRejection } from '../../../shared/scripting/thrown.ts';
import type { CreditFunction } from '../../content/schema/options.ts';
import type { Actor, Damage } from '../../state/events.ts';
import type { Player } from '../../state/roster.ts';
import type { Fight } from '../../state/fights.ts';
import type { Sim } from '../../state/sim.ts';
import { rollLoot } from './loot.ts';

interface Kill {
  id: number;
  template: Template;
  fight: Fight;
  by: Actor | null;
  /** The killer or, for a pet, its owner. */
  credited: Actor | null;
}

interface Share {
  player: Player;
  experience: number;
}

/** What players and their pets dealt, of all the damage that anyone did. */
interface Part {
  dealt: number;
  total: number;
}

const WHOLE: Part = { dealt: 1, total: 1 };

function playersPart({ id, fight }: Kill): Part {
  let dealt = fight.forgotten?.byPlayers ?? 0;
  let byCreatures = fight.forgotten?.byCreatures ?? 0;
  for (const [by, { damage }] of fight.damage) {
    if (typeof by === 'string') dealt += damage;
    else if (by !== id) byCreatures += damage;
  }
  return byCreatures === 0 ? WHOLE : { dealt, total: dealt + byCreatures };
}

export function listDamage(fight: Fight): Damage[] {
  return Array.from(fight.damage, ([by, { damage }]) => ({ by, damage }));
}

/** The loot goes to whoever has the largest share of the credit. */
export function reward(sim: Sim, kill: Kill): void {
  const { credit } = sim.options;
  const part = typeof credit === 'function' || credit === 'lastHit' ? WHOLE : playersPart(kill);
  const shares = typeof credit === 'function' ? askHost(sim, kill, credit) : shareOut(sim, kill, credit, part);
  for (const { player, experience } of shares) if (experience > 0) grantExperience(sim, player, experience);
  if (part.dealt * 2 < part.total) return;
  const first = shares.reduce((best, share) => (share.experience > best.experience ? share : best), shares[0]) as
    Share | undefined;
  const items = rollLoot(sim, kill.id, kill.template);
  if (items.length > 0) sim.log.emit({ type: 'loot', creature: kill.id, player: first?.player.key ?? null, items });
}

/** The player that an actor is, unless it has left since it last hit. */
function claimant(sim: Sim, { fight }: Kill, actor: Actor | null | undefined): Player | undefined {
  const player = typeof actor === 'string' ? sim.roster.byKey.get(actor) : undefined;
  return player && (fight.damage.get(player.key)?.serial ?? player.serial) === player.serial ? player : undefined;
}

function shareOut(sim: Sim, kill: Kill, policy: 'lastHit' | 'firstHit' | 'mostDamage' | 'shared', part: Part): Share[] {
  const whole = kill.template.experience;
  const experience = part === WHOLE ? whole : Number((BigInt(whole) * BigInt(part.dealt)) / BigInt(part.total));
  const players = listDamage(kill.fight).filter(({ by }) => typeof by === 'string');
  if (policy === 'shared') {
    const present = players.filter(({ by }) => claimant(sim, kill, by));
    const parts = apportion(
      experience,
      present.map(({ damage }) => damage),
    );
    return present.map(({ by }, i) => ({ player: claimant(sim, kill, by)!, experience: parts[i] }));
  }
  if (policy === 'mostDamage') players.sort((a, b) => b.damage - a.damage);
  // One who has left keeps the claim, and so nobody has it.
  const { forgotten } = kill.fight;
  if (policy === 'firstHit' && forgotten?.hasFirst) return [];
  if (policy === 'mostDamage' && forgotten && forgotten.most > (players.at(0)?.damage ?? 0)) return [];
  const winner = policy === 'lastHit' ? kill.credited : players.at(0)?.by;
  const player = claimant(sim, kill, winner);
  return player ? [{ player, experience }] : [];
}

/** Whole parts in proportion to the weights, which add up. The largest remainders, then the earliest, get the rest. */
function apportion(total: number, weights: number[]): number[] {
  const sum = BigInt(weights.reduce((a, b) => a + b, 0));
  const exact = weights.map((weight) => BigInt(total) * BigInt(weight));
  const parts = exact.map((product) => Number(product / sum));
  const order = [...parts.keys()].sort((a, b) => Number((exact[b] % sum) - (exact[a] % sum)));
  for (const i of order.slice(0, total - parts.reduce((a, b) => a + b, 0))) parts[i]++;
  return parts;
}

function askHost(sim: Sim, kill: Kill, credit: CreditFunction): Share[] {
  const { id, template, fight, by } = kill;
  try {
    const answer = credit({
      creature: id,
      template: template.name,
      experience: template.experience,
      by,
      damageBy: listDamage(fight),
    });
    const wanted = 'credit must return a list of { player, experience }, each a key and a whole number';
    ignoreRejection(answer);
    if (!Array.isArray(answer)) throw new TypeError(wanted);
    const shares: Share[] = [];
    for (const share of answer) {
      // Read once, since a getter may answer differently the next time.
      const { player: key, experience } = (share as typeof share | undefined) ?? { experience: NaN };
      if (typeof key !== 'string' || !Number.isSafeInteger(experience) || experience < 0) throw new TypeError(wanted);
      const player = claimant(sim, kill, key);
      if (player) shares.push({ player, experience });
    }
    return shares;
  } catch (thrown) {
    sim.log.emitFault('credit', id, describeThrow(thrown), 'nobody got XP for the kill');
    return [];
  }
}

/** The XP needed to leave a level; null at the top. */
export function requiredAt({ options }: Sim, level: number): number | null {
  return options.levels[level - 1] ?? null;
}

export function grantExperience(sim: Sim, player: Player, gain: number): void {
  const { key } = player;
  const before = player.level;
  player.experience = Math.min(Number.MAX_SAFE_INTEGER, player.experience + gain);
  while (player.experience >= (requiredAt(sim, player.level) ?? Infinity))
    player.experience -= requiredAt(sim, player.level++)!;
  sim.log.emit({ type: 'experience', player: key, gain, experience: player.experience, level: player.level });
  for (let level = before + 1; level <= player.level; level++) {
    sim.log.emit({ type: 'levelUp', player: key, level, required: requiredAt(sim, level) });
  }
}
