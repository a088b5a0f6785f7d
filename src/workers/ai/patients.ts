/** Whom a healer heals. Healers that stand near one another share one list, so a crowd of them is not compared in pairs. */
import TinyQueue from 'tinyqueue';
import { NO_PERCEPTION } from '../../shared/tables/creatures/codes.ts';
import { healthOf } from '../../shared/tables/creatures/health.ts';
import { areAllies } from '../../shared/tables/creatures/hostility.ts';
import { State } from '../../shared/tables/creatures/states.ts';
import { Tag } from '../../shared/tables/creatures/tags.ts';
import type { ThinkContext, Wounded, WoundedList } from '../context/think-context.ts';
import { considerCreature } from './others.ts';

/** Healers share a list if they are in one square of this many columns. */
const SQUARE = 32;

const worstFirst = (a: Wounded, b: Wounded): number => a.share - b.share || a.id - b.id;

/** All that may be within `range` of the creature, and others. */
function woundedNear(ctx: ThinkContext, range: number): WoundedList {
  const { here, nearby, peer, content, wounded } = ctx;
  const x = Math.floor(here.x) & -SQUARE;
  const z = Math.floor(here.z) & -SQUARE;
  const reach = Math.ceil(range);
  const key = `${x},${z},${reach}`;
  let list = wounded.get(key);
  if (list) return list;
  const count = nearby.candidates(x - reach, z - reach, x + SQUARE + reach, z + SQUARE + reach, Tag.wounded);
  const all = Array.from(nearby.found.subarray(0, count), (slot) => {
    const template = content.templates[ctx.creatures.hot.template[slot]];
    return { slot, template, share: healthOf(ctx, peer.select(slot)) / template.health, id: peer.id };
  });
  wounded.set(key, (list = { sorted: [], rest: new TinyQueue(all, worstFirst) }));
  return list;
}

/** The first, worst wounded first, of its allies within `range` that passes a test. It sorts no further than that. */
function findAlly(ctx: ThinkContext, range: number, test?: typeof canHeal): Wounded | undefined {
  const { sorted, rest } = woundedNear(ctx, range);
  for (let i = 0; i < sorted.length || rest.length > 0; i++) {
    const ally = (sorted[i] ??= rest.pop()!);
    if (!areAllies(ctx.template, ally.template) || !ctx.nearby.isWithin(ally.slot, ctx.here, range)) continue;
    if (test === undefined || test(ctx, ally)) return ally;
  }
  return undefined;
}

function canHeal(ctx: ThinkContext, { slot, share, id }: Wounded): boolean {
  if (share >= 1 || id === ctx.me.target || ctx.creatures.hot.state[slot] === State.returning) return false;
  considerCreature(ctx, slot);
  return ctx.seesOtherFrom(ctx.here);
}

export const hasWoundedAllyWithin = (ctx: ThinkContext, range: number): boolean => findAlly(ctx, range) !== undefined;

/** The id of the worst wounded ally that it can see, or 0. It looks only once a second. */
export function findPatient(ctx: ThinkContext, range: number): number {
  if (ctx.tick % ctx.content.pollTicks !== ctx.creatures.hot.watchPhase[ctx.me.slot] % NO_PERCEPTION) return 0;
  return findAlly(ctx, range, canHeal)?.id ?? 0;
}
