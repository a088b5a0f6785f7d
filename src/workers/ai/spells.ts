import { IntentKind, RETURN_REASONS } from '../../shared/jobs/intents.ts';
import { NO_PERCEPTION } from '../../shared/tables/creatures/codes.ts';
import { mayCast } from '../../shared/tables/creatures/effect-lists.ts';
import { clearStuck, hasBeenDodged, noteDodge, ticksUntilGivingUp } from '../../shared/tables/creatures/stuck.ts';
import { PATIENT_MARGIN } from '../../shared/tables/creatures/tags.ts';
import type { ThinkContext } from '../context/think-context.ts';
import { abandonTravel } from '../motion/legs.ts';
import { ticksUntilWithin } from './foresight.ts';
import { considerId, considerTarget } from './others.ts';
import { findPatient, hasWoundedAllyWithin } from './patients.ts';
import { standFacing } from './spread.ts';

export function castFirstReady(ctx: ThinkContext): boolean {
  for (let spell = 0; spell < ctx.template.ownSpells; spell++) if (cast(ctx, spell, false)) return true;
  return false;
}

/** Starts one of its template's spells, if it can. A script's heal needs no wound. Leaves the target in `ctx.other`. */
export function cast(ctx: ThinkContext, index: number, ordered: boolean): boolean {
  const { me, template } = ctx;
  const spell = template.spells[index];
  if (ctx.tick < ctx.creatures.extras.values[me.extras + index] || !mayCast(ctx.creatures, me.slot)) return false;
  if (spell.heals) {
    const patient = ordered || me.health < template.health ? me.id : findPatient(ctx, spell.range);
    considerTarget(ctx);
    if (patient === 0) return false;
    abandonTravel(ctx);
    ctx.request(IntentKind.startCast, index, patient);
    return true;
  }
  if (!considerTarget(ctx) || !canCastOnOther(ctx, spell.range)) return false;
  standFacing(ctx);
  if (spell.castTicks === 0) clearStuck(me);
  ctx.request(IntentKind.startCast, index, me.target);
  return true;
}

/** When one of its own spells may next be cast. `ctx.other` must be its target, and none must be castable now. */
export function nextSpellTick(ctx: ThinkContext): number {
  const { me, template, tick } = ctx;
  // The end of a silence wakes it.
  if (!mayCast(ctx.creatures, me.slot)) return Infinity;
  let next = Infinity;
  for (let index = 0; index < template.ownSpells; index++) {
    const { heals, range } = template.spells[index];
    const readyTick = ctx.creatures.extras.values[me.extras + index];
    if (readyTick >= next) continue;
    if (readyTick > tick && (heals || ctx.isWithin(range + template.radius))) next = readyTick;
    else if (!heals) next = Math.min(next, Math.max(readyTick, tick + ticksUntilWithin(ctx, range + template.radius)));
    // Otherwise commit wakes it when an ally is hurt.
    else if (hasWoundedAllyWithin(ctx, range + PATIENT_MARGIN)) next = Math.min(next, nextLookTick(ctx));
  }
  return next;
}

function nextLookTick({ creatures, content: { pollTicks }, me, tick }: ThinkContext): number {
  const phase = creatures.hot.watchPhase[me.slot] % NO_PERCEPTION;
  return tick + 1 + ((phase + pollTicks - ((tick + 1) % pollTicks)) % pollTicks);
}

/** A cast fails if, when it ends, its target is out of range or out of sight. */
export function continueCast(ctx: ThinkContext): void {
  const { me } = ctx;
  if (ctx.tick < me.castEndsTick) return;
  const spell = ctx.template.spells[me.casting - 1];
  const isThere = spell.heals ? considerId(ctx, me.castOn) : considerTarget(ctx);
  const lands = me.castOn === me.id || (isThere && canCastOnOther(ctx, spell.range));
  ctx.request(lands ? IntentKind.finishCast : IntentKind.cancelCast);
  if (spell.heals) return;
  if (lands) return clearStuck(me);
  // One who shows itself only to start each cast would keep it casting for ever.
  const { tickRate, pollTicks } = ctx.content;
  if (hasBeenDodged(me) && ticksUntilGivingUp(me, ctx.tick, tickRate) <= 0)
    ctx.request(IntentKind.return, RETURN_REASONS.indexOf('unreachable'));
  else noteDodge(me, ctx.tick, Math.min(spell.castTicks, pollTicks - 1));
}

function canCastOnOther(ctx: ThinkContext, range: number): boolean {
  return ctx.isWithin(range + ctx.template.radius) && ctx.seesOtherFrom(ctx.here);
}
