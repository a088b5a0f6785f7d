/** The third phase of a tick, and the only one that changes what creatures share. The order is a contract. */
import { IntentKind } from '../../../shared/jobs/intents.ts';
import { Tag } from '../../../shared/tables/creatures/tags.ts';
import type { Sim } from '../../state/sim.ts';
import { placeReshaped } from '../../systems/creatures/fight-end.ts';
import { grantSearches, refillRoute, requestSearch, storeRoute } from '../../systems/creatures/routes.ts';
import { alertAttackers, wakeHealers } from '../../systems/creatures/states.ts';
import { removeDismissed } from '../../systems/creatures/summons.ts';
import { releaseAttackers } from '../../systems/creatures/targets.ts';
import { respawnPlayers } from '../../systems/players/respawns.ts';
import { landAttacks } from './attacks.ts';
import { changeCreatures } from './changes.ts';
import { despawn } from './despawns.ts';
import { handle, type Handlers, type Intents } from './intents.ts';
import { fillSpawnPoints } from './points.ts';
import { countRefusals, spawnFromBeacons, spawnFromMarkers, spawnFromWorldRules } from './rule-spawns.ts';
import { changeActivity, changeStates } from './states.ts';
import { summon, unpaidSummoners } from './summons.ts';
import { fireTimers } from './timers.ts';

const MOVES: Handlers<'storage'> = {
  alertAttackers: (sim, { id }) => alertAttackers(sim, id),
  updateRegion: (sim, creature) => sim.regions.updateRegion(creature),
};

const ROUTES: Handlers<'routes'> = {
  longSearch: requestSearch,
  storeRoute: (sim, creature, { data, value }) => storeRoute(sim, creature, data!, value),
  moreRoute: refillRoute,
};

/** A wounded creature that has set off may come near a healer that is not due to think. */
function alertHealers(sim: Sim, intents: Intents): void {
  const { creatures } = sim.state;
  for (const { kind, who } of intents.of('storage')) {
    const creature = kind === IntentKind.alertAttackers ? creatures.byId(who) : undefined;
    if (creature && (creatures.hot.tags[creature.slot] & Tag.wounded) !== 0)
      wakeHealers(sim, creature, sim.tick + sim.content.pollTicks);
  }
}

export function commit(sim: Sim, intents: Intents): void {
  // This makes no events. It goes first, since what follows looks for creatures by region.
  intents.forCreatures('storage', (creature, intent) => handle(MOVES, sim, creature, intent));
  alertHealers(sim, intents);

  // 1. Changes of state, calls for help, script events and faults.
  changeActivity(sim, intents);
  changeStates(sim, intents);

  // 2. Attacks and heals. Each death is settled at once.
  landAttacks(sim, intents);
  changeCreatures(sim, intents);

  // 3. Despawns.
  despawn(sim, intents);

  // 4. Corpse and respawn timers.
  const unpaid = unpaidSummoners(sim, intents);
  fireTimers(sim);

  // 5. Spawns.
  summon(sim, intents, unpaid);
  fillSpawnPoints(sim);
  spawnFromMarkers(sim, intents);
  spawnFromBeacons(sim, intents);
  spawnFromWorldRules(sim, intents);
  countRefusals(sim, intents);

  // 6. Players whose respawn is due.
  respawnPlayers(sim);

  removeDismissed(sim);
  placeReshaped(sim);

  // Last, so that only those who still want a search are given one.
  intents.forCreatures('routes', (creature, intent) => handle(ROUTES, sim, creature, intent));
  grantSearches(sim);
  releaseAttackers(sim);
}
