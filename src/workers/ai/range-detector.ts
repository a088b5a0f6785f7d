/** Takes the nearest enemy that is in range and in sight. */
import { isAttackable, playerTarget, Trait } from '../../shared/creatures/codes.ts';
import { sharesGroup } from '../../shared/creatures/groups.ts';
import { Want } from '../../shared/intents.ts';
import { DEFAULT_DETECTION_RANGE, Script } from '../../shared/scripts.ts';
import type { Job } from '../job.ts';
import { considerCreature, considerPlayer } from './others.ts';

const best = { target: 0.5, distanceSquared: 0.5 };

export function detect(job: Job): void {
  const { me, template } = job;
  const standsGuard = template.customScript !== null && me.routine === Script.rangeDetector;
  const playerRange = template.playerRange || (standsGuard ? DEFAULT_DETECTION_RANGE : 0);
  best.target = 0;
  best.distanceSquared = Infinity;
  if (playerRange > 0 && (job.creatures.hot.traits[me.slot] & Trait.pet) === 0) lookForPlayers(job, playerRange);
  if (template.creatureRange > 0) lookForCreatures(job);
  if (best.target !== 0 && job.tick >= me.stunnedUntilTick) job.want(Want.aggro, best.target);
}

function lookForPlayers(job: Job, range: number): void {
  const { here } = job;
  const { grid, table } = job.state.players;
  const count = grid.collect(Math.floor(here.x) | 0, Math.floor(here.z) | 0, Math.ceil(range) | 0);
  let nearest = -1;
  let limit = range * range;
  for (let i = 0; i < count; i++) {
    const row = grid.found[i];
    const dx = table.x[row] - here.x;
    const dy = table.y[row] - here.y;
    const dz = table.z[row] - here.z;
    const distance = dx * dx + dy * dy + dz * dz;
    if (distance > limit || table.life[row] === 0) continue;
    if (distance === limit && nearest >= 0 && table.rank[nearest] < table.rank[row]) continue;
    considerPlayer(job, row);
    if (!job.seesOtherFrom(here)) continue;
    nearest = row;
    limit = distance;
  }
  if (nearest < 0) return;
  best.target = playerTarget(nearest);
  best.distanceSquared = limit;
}

/** A player wins a tie, and then the lower id. */
function lookForCreatures(job: Job): void {
  const { me, peer, here, neighbours, template } = job;
  const { now, hot } = job.creatures;
  const count = neighbours.collect(here, template.creatureRange);
  for (let i = 0; i < count; i++) {
    const slot = neighbours.found[i];
    const dx = now.x[slot] - here.x;
    const dy = now.y[slot] - here.y;
    const dz = now.z[slot] - here.z;
    const distance = dx * dx + dy * dy + dz * dz;
    if (slot === me.slot || distance > best.distanceSquared || !isAttackable(hot.state[slot])) continue;
    if (!sharesGroup(template.hostileTo, job.content.templates[hot.template[slot]].groups)) continue;
    peer.select(slot);
    if (isFriend(job) || (distance === best.distanceSquared && best.target < peer.id)) continue;
    considerCreature(job, slot);
    if (!job.seesOtherFrom(here)) continue;
    best.target = peer.id;
    best.distanceSquared = distance;
  }
}

/** Of one flock, or pets of one owner. */
function isFriend({ me, peer, creatures }: Job): boolean {
  if (me.leader !== 0 && me.leader === peer.leader) return true;
  const bothPets = (creatures.hot.traits[me.slot] & creatures.hot.traits[peer.slot] & Trait.pet) !== 0;
  return bothPets && me.keeperSerial === peer.keeperSerial;
}
