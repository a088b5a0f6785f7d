import { playerTarget } from '../../shared/creatures/codes.ts';
import type { Actor } from '../events.ts';
import type { Sim } from '../sim.ts';

export interface Hit {
  by: Actor | null;
  damage: number;
}

/** Hits land in commit, and hooks run in think. This holds them in between. */
export class Mailbox {
  readonly hits = new Map<number, Hit[]>();
  private delivered: number[] = [];

  post(id: number, hit: Hit): void {
    if (!this.hits.get(id)?.push(hit)) this.hits.set(id, [hit]);
  }

  forget(id: number): void {
    this.hits.delete(id);
  }

  /** Puts in shared memory the hits of each creature that is about to think and can hear them. */
  deliver({ state, roster, tick }: Sim): void {
    const { creatures, mail, memory } = state;
    let row = 0;
    for (const [id, hits] of this.hits) {
      const creature = creatures.byId(id)!;
      if (creatures.hot.wakeTick[creature.slot] > tick) continue;
      memory.reserve(mail, row + hits.length);
      creature.mail = row + 1;
      for (const { by, damage } of hits) {
        const player = typeof by === 'string' ? roster.byKey.get(by) : undefined;
        mail.by[row] = player ? playerTarget(player.row) : typeof by === 'number' ? by : 0;
        mail.damage[row] = damage;
        mail.next[row] = ++row + 1;
      }
      mail.next[row - 1] = 0;
      this.delivered.push(id);
    }
  }

  /** Call when think has ended. */
  collect({ state }: Sim): void {
    for (const id of this.delivered) {
      state.creatures.byId(id)!.mail = 0;
      this.hits.delete(id);
    }
    this.delivered = [];
  }
}
