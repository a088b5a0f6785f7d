import { IntentKind } from '../../shared/jobs/intents.ts';
import { NO_PERCEPTION } from '../../shared/tables/creatures/codes.ts';
import { areAllies } from '../../shared/tables/creatures/hostility.ts';
import { State } from '../../shared/tables/creatures/states.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { considerCreature, considerId, considerTarget } from './others.ts';
import { standFacing } from './spread.ts';

export function castFirstReady(ctx: ThinkContext): boolean {
  for (let spell = 0; spell < ctx.template.ownSpells; spell++) if (cast(ctx, spell, false)) return true;
  return false;
}

/** Starts one of its template's spells, if it can. A script's heal needs no wound. Leaves the target in `job.other`. */
export function cast(ctx: ThinkContext, index: number, ordered: boolean): boolean {
  const { me, template } = ctx;
  const spell = template.spells[index];
  if (ctx.tick < ctx.creatures.extras.values[me.extras + index]) return false;
  if (spell.heals) {
    const patient = ordered || me.health < template.health ? me.id : findPatient(ctx, spell.range);
    considerTarget(ctx);
    if (patient === 0) return false;
    ctx.creatures.abandonTravel(me);
    ctx.request(IntentKind.startCast, index, patient);
    return true;
  }
  if (!considerTarget(ctx) || !canCastOnOther(ctx, spell.range)) return false;
  standFacing(ctx);
  me.stuckSinceTick = 0;
  ctx.request(IntentKind.startCast, index, me.target);
  return true;
}

/** A cast fails if, when it ends, its target is out of range or out of sight. */
export function continueCast(ctx: ThinkContext): void {
  const { me } = ctx;
  if (ctx.tick < me.castEndsTick) return;
  const spell = ctx.template.spells[me.casting - 1];
  const isThere = spell.heals ? considerId(ctx, me.castOn) : considerTarget(ctx);
  const lands = me.castOn === me.id || (isThere && canCastOnOther(ctx, spell.range));
  ctx.request(lands ? IntentKind.finishCast : IntentKind.cancelCast);
}

function canCastOnOther(ctx: ThinkContext, range: number): boolean {
  return ctx.isWithin(range + ctx.template.radius) && ctx.seesOtherFrom(ctx.here);
}

/** The id of the worst wounded ally that it can see, or 0. It looks only once a second. */
function findPatient(ctx: ThinkContext, range: number): number {
  const { me, peer, neighbours, content } = ctx;
  const { hot } = ctx.creatures;
  if (ctx.tick % content.pollTicks !== hot.watchPhase[me.slot] % NO_PERCEPTION) return 0;
  let patient = 0;
  let lowest = 1;
  const count = neighbours.collect(ctx.here, range);
  for (let i = 0; i < count; i++) {
    const slot = neighbours.found[i];
    const template = content.templates[hot.template[slot]];
    if (hot.state[slot] === State.returning || !areAllies(ctx.template, template)) continue;
    const share = peer.select(slot).health / template.health;
    if (share > lowest || (share === lowest && peer.id > patient) || peer.id === me.target) continue;
    considerCreature(ctx, slot);
    if (!ctx.seesOtherFrom(ctx.here)) continue;
    patient = peer.id;
    lowest = share;
  }
  return patient;
}
