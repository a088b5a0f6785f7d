/** What effects do to a zone's players. A world leaves that to its host, which here is the zone. */
import { isHarmful } from '../../../shared/content/effects.ts';
import type { PlayerRecord } from '../../queries/queries.ts';
import type { World } from '../../world/api.ts';
import type { Hindrance } from './protocol.ts';

export function hindrancesOf({ alive, effects }: PlayerRecord): Hindrance[] {
  const hindrances: Hindrance[] = alive ? [] : ['dead'];
  if (effects.some(({ effect }) => effect.stun)) hindrances.push('stunned');
  if (effects.some(({ effect }) => effect.silence)) hindrances.push('silenced');
  if (effects.some(({ effect }) => effect.fear)) hindrances.push('afraid');
  return hindrances;
}

/** The harmful effects of those who have left, so that joining again is no way out of a stun or a poison. */
export class UnfinishedEffects {
  private readonly world: World;
  private readonly byKey = new Map<string, PlayerRecord['effects']>();

  constructor(world: World) {
    this.world = world;
  }

  keep({ key, effects }: PlayerRecord): void {
    const harmful = effects.filter(({ effect }) => isHarmful(effect));
    if (harmful.length > 0) this.byKey.set(key, harmful);
  }

  /** Call it after sending the join. Each effect that would still be running starts again. */
  resume(player: string): void {
    const { world } = this;
    for (const { effect, appliers, endTick } of this.byKey.get(player) ?? []) {
      if (endTick <= world.queries.tick) continue;
      for (let stack = 0; stack < appliers.length; stack++) world.send({ type: 'effect', player, effect: effect.name });
    }
    this.byKey.delete(player);
  }

  forgetEnded(tick: number): void {
    for (const [key, effects] of this.byKey)
      if (effects.every(({ endTick }) => endTick <= tick)) this.byKey.delete(key);
  }
}
