import { SummonFlag } from '../../../shared/jobs/intents.ts';
import { isAttackable, isFighting } from '../../../shared/tables/creatures/states.ts';
import { liveTargetOf, toTarget } from '../../state/actors.ts';
import type { Sim } from '../../state/sim.ts';
import { joinFight } from '../../systems/combat/engage.ts';
import { reportLimit, roomForCreatures, spawnCreature } from '../../systems/creatures/birth.ts';
import { stateOf } from '../../systems/creatures/states.ts';
import { limitIdleTime } from './despawns.ts';
import type { Intents } from './intents.ts';

const NOBODY: ReadonlySet<number> = new Set();

/** A summon that would go with its summoner is not made if that has died, gone or reset since it asked. */
export function summon(sim: Sim, intents: Intents, unpaid: ReadonlySet<number>): void {
  if (!intents.has('summons')) return;
  const { creatures, navigation } = sim.state;
  for (const intent of intents.of('summons').sort((a, b) => a.who - b.who)) {
    const { value: template, detail: idleTicks } = intent;
    const flags = intent.data![0];
    const summoner = creatures.byId(intent.who);
    const stays = (flags & (SummonFlag.stays | SummonFlag.atDeath)) !== 0;
    const isStillAtIt = (flags & SummonFlag.inFight) === 0 ? isAttackable : isFighting;
    if (!stays && !(summoner && isStillAtIt(stateOf(sim, summoner)))) continue;
    if (roomForCreatures(sim) === 0) return reportLimit(sim);
    const at = navigation.nearestStandingPlace(intent, sim.content.templates[template].body);
    if (!at) {
      sim.log.emit({ type: 'refused', reason: 'room' });
      continue;
    }
    const creature = spawnCreature(sim, { template, at, kind: 'summon', source: null, rule: null, leader: 0 });
    if (idleTicks >= 0) limitIdleTime(sim, creature, idleTicks);
    if (!stays) sim.summoners.set(creature.id, intent.who);
    if (!pays(flags, unpaid.has(intent.who))) sim.pays.set(creature.id, false);
    const enemy = summoner ? liveTargetOf(sim, summoner) : null;
    if (enemy !== null) joinFight(sim, creature, toTarget(sim, enemy));
  }
}

/** The summoners that give no reward themselves. Call before corpses are removed. */
export function unpaidSummoners(sim: Sim, intents: Intents): ReadonlySet<number> {
  if (!intents.has('summons')) return NOBODY;
  return new Set(intents.of('summons').flatMap(({ who }) => (sim.pays.get(who) === false ? [who] : [])));
}

/** A death happens once, so what it calls up pays, unless the one that died could be called up at will. */
function pays(flags: number, isSummonerUnpaid: boolean): boolean {
  if ((flags & (SummonFlag.rewards | SummonFlag.noRewards)) !== 0) return (flags & SummonFlag.rewards) !== 0;
  return (flags & SummonFlag.atDeath) !== 0 && !isSummonerUnpaid;
}
