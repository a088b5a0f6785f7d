import { Want } from '../../shared/jobs/intents.ts';
import { UNWATCHFUL } from '../../shared/tables/creatures/codes.ts';
import { areAllies } from '../../shared/tables/creatures/hostility.ts';
import { State } from '../../shared/tables/creatures/states.ts';
import type { Job } from '../context/job.ts';
import { considerCreature, considerId, considerTarget } from './others.ts';
import { standFacing } from './spread.ts';

export function castFirstReady(job: Job): boolean {
  for (let spell = 0; spell < job.template.ownSpells; spell++) if (cast(job, spell, false)) return true;
  return false;
}

/** Starts one of its template's spells, if it can. A script's heal needs no wound. Leaves the target in `job.other`. */
export function cast(job: Job, index: number, ordered: boolean): boolean {
  const { me, template } = job;
  const spell = template.spells[index];
  if (job.tick < job.creatures.extras.values[me.extras + index]) return false;
  if (spell.heals) {
    const patient = ordered || me.health < template.health ? me.id : findPatient(job, spell.range);
    considerTarget(job);
    if (patient === 0) return false;
    job.creatures.abandonTravel(me);
    job.want(Want.startCast, index, patient);
    return true;
  }
  if (!considerTarget(job) || !canCastOnOther(job, spell.range)) return false;
  standFacing(job);
  me.stuckSinceTick = 0;
  job.want(Want.startCast, index, me.target);
  return true;
}

/** A cast fails if, when it ends, its target is out of range or out of sight. */
export function continueCast(job: Job): void {
  const { me } = job;
  if (job.tick < me.castEndsTick) return;
  const spell = job.template.spells[me.casting - 1];
  const isThere = spell.heals ? considerId(job, me.castOn) : considerTarget(job);
  const lands = me.castOn === me.id || (isThere && canCastOnOther(job, spell.range));
  job.want(lands ? Want.finishCast : Want.cancelCast);
}

function canCastOnOther(job: Job, range: number): boolean {
  return job.isWithin(range + job.template.radius) && job.seesOtherFrom(job.here);
}

/** The id of the worst wounded ally that it can see, or 0. It looks only once a second. */
function findPatient(job: Job, range: number): number {
  const { me, peer, neighbours, content } = job;
  const { hot } = job.creatures;
  if (job.tick % content.watchTicks !== hot.watchPhase[me.slot] % UNWATCHFUL) return 0;
  let patient = 0;
  let lowest = 1;
  const count = neighbours.collect(job.here, range);
  for (let i = 0; i < count; i++) {
    const slot = neighbours.found[i];
    const template = content.templates[hot.template[slot]];
    if (hot.state[slot] === State.returning || !areAllies(job.template, template)) continue;
    const share = peer.select(slot).health / template.health;
    if (share > lowest || (share === lowest && peer.id > patient) || peer.id === me.target) continue;
    considerCreature(job, slot);
    if (!job.seesOtherFrom(job.here)) continue;
    patient = peer.id;
    lowest = share;
  }
  return patient;
}
