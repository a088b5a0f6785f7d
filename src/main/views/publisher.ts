import type { Content } from '../../shared/content.ts';
import { JobKind, jobSize, MAX_JOB_PAGES } from '../../shared/jobs.ts';
import type { Edition } from '../../shared/views/edition.ts';
import type { Views } from '../../shared/views/views.ts';
import type { WorldEvent } from '../events.ts';
import type { Player } from '../roster.ts';
import type { Sim } from '../sim.ts';
import type { Pool } from '../threads/pool.ts';
import type { PackedView } from './read.ts';

const MAX_JOB_PLAYERS = 256;

/** The views of the last tick that has ended. */
export interface Issue {
  readonly edition: Edition;
  /** By key: the players as they were then, which a tick under way may have changed. */
  readonly players: ReadonlyMap<string, Player>;
  readonly templates: PackedView['templates'];
}

/** The main thread's part in views. Its cost follows players and events. */
export class Publisher {
  latest: Issue | null = null;
  private readonly views: Views;
  private readonly players = new Map<string, Player>();
  private readonly byRow: (Player | undefined)[] = [];
  private content: Content | null = null;

  constructor(views: Views) {
    this.views = views;
  }

  /** Call once the clock has moved on, so that views hold what reads will give. */
  async publish(sim: Sim, pool: Pool, events: readonly WorldEvent[]): Promise<void> {
    const { jobs, creatures } = sim.state;
    const { roster, regions, content } = sim;
    const edition = this.views.edition(sim.tick);
    this.touchUnstirred(sim, events);
    const changedRows = this.seat(sim, edition);

    jobs.clear();
    jobs.post(JobKind.portraits, regions.pageCount, jobSize(regions.pageCount, pool.threads, MAX_JOB_PAGES));
    await pool.run(creatures.slotById.size, 'publish');
    jobs.clear();
    jobs.post(JobKind.views, roster.rowCount, jobSize(roster.rowCount, pool.threads, MAX_JOB_PLAYERS));
    await pool.run(creatures.slotById.size, 'publish');

    for (const row of changedRows) if (this.byRow[row]) this.players.delete(this.byRow[row].key);
    for (const row of changedRows) {
      const player = (this.byRow[row] = roster.byRow[row]);
      if (player) this.players.set(player.key, player);
    }
    const templates =
      this.latest && content === this.content
        ? this.latest.templates
        : Object.freeze(content.templates.map(({ name, health }) => Object.freeze({ name, maxHealth: health })));
    this.content = content;
    this.latest = { edition, players: this.players, templates };
  }

  /** Health and templates are all that can change in a creature that is not stirred. */
  private touchUnstirred({ state, content }: Sim, events: readonly WorldEvent[]): void {
    const { portraits } = this.views;
    if (content !== this.content) portraits.marks.touched.fill(-1);
    for (const event of events) {
      if (event.type !== 'damaged' && event.type !== 'healed') continue;
      const slot = state.creatures.slotById.get(event.creature);
      if (slot >= 0) portraits.touch(slot);
    }
  }

  /** Tells the jobs who is looking, and where each one's last view is. Returns the rows that have changed hands. */
  private seat({ state, roster }: Sim, edition: Edition): number[] {
    const { viewers } = this.views;
    const changedRows: number[] = [];
    state.memory.reserve(edition.index, roster.rowCount);
    const { rowBefore, isNew } = edition.index;
    edition.clear();
    viewers.clear();
    for (let row = 0; row < roster.rowCount; row++) {
      const player = roster.byRow[row];
      const isSame = player === this.byRow[row];
      if (!isSame) changedRows.push(row);
      if (!player) continue;
      viewers.insert(row);
      isNew[row] = isSame ? 0 : 1;
      rowBefore[row] = isSame ? row : (this.players.get(player.key)?.row ?? -1);
    }
    return changedRows;
  }
}
