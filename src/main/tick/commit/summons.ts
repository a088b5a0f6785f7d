import { targetOf, toTarget } from '../../state/actors.ts';
import type { Sim } from '../../state/sim.ts';
import { joinFight } from '../../systems/combat/engage.ts';
import { reportLimit, roomForCreatures, spawnCreature } from '../../systems/creatures/birth.ts';
import { limitIdleTime } from './despawns.ts';
import type { Intents } from './intents.ts';

/** A summons holds even if its summoner has died or gone since, as one made in `onDeath` always has. */
export function summon(sim: Sim, intents: Intents): void {
  const { creatures, navigation } = sim.state;
  for (const intent of intents.of('summons').sort((a, b) => a.who - b.who)) {
    const { value: template, detail: idleTicks } = intent;
    if (roomForCreatures(sim) === 0) return reportLimit(sim);
    const at = navigation.nearestStandingPlace(intent, sim.content.templates[template].body);
    if (!at) {
      sim.log.emit({ type: 'refused', reason: 'room' });
      continue;
    }
    const creature = spawnCreature(sim, { template, at, kind: 'summon', source: null, rule: null, leader: 0 });
    if (idleTicks >= 0) limitIdleTime(sim, creature, idleTicks);
    const summoner = creatures.byId(intent.who);
    const enemy = summoner ? targetOf(sim, summoner) : null;
    if (enemy !== null && toTarget(sim, enemy) !== 0) joinFight(sim, creature, toTarget(sim, enemy));
  }
}
