import { JobKind, jobSize, MAX_JOB_PAGES } from '../../../shared/jobs/jobs.ts';
import type { ViewBuffers } from '../../../shared/tables/views/view-buffers.ts';
import type { WorldEvent } from '../../state/events.ts';
import type { Sim } from '../../state/sim.ts';
import type { Pool } from '../../threads/pool.ts';

const MAX_JOB_PLAYERS = 256;

/** The main thread's part in views. Its cost follows players and events. */

/** Call once the clock has moved on, so that views hold what reads will give. */
export async function publishViews(sim: Sim, pool: Pool, events: readonly WorldEvent[]): Promise<void> {
  const { jobs, creatures } = sim.state;
  const { state, viewState, roster, regions, content } = sim;
  const edition = state.views!.edition(sim.tick);
  touchUnstirred(sim, events);
  const changedRows = seat(sim, edition);

  jobs.clear();
  jobs.post(JobKind.portraits, regions.pageCount, jobSize(regions.pageCount, pool.threads, MAX_JOB_PAGES));
  await pool.run(creatures.slotById.size, 'publish');
  jobs.clear();
  jobs.post(JobKind.views, roster.rowCount, jobSize(roster.rowCount, pool.threads, MAX_JOB_PLAYERS));
  await pool.run(creatures.slotById.size, 'publish');

  for (const row of changedRows) if (viewState.byRow[row]) viewState.players.delete(viewState.byRow[row].key);
  for (const row of changedRows) {
    const player = (viewState.byRow[row] = roster.byRow[row]);
    if (player) viewState.players.set(player.key, player);
  }
  const templates =
    viewState.latest && content === viewState.content
      ? viewState.latest.templates
      : Object.freeze(content.templates.map(({ name, health }) => Object.freeze({ name, maxHealth: health })));
  viewState.content = content;
  viewState.latest = { edition, players: viewState.players, templates };
}

/** Health and templates are all that can change in a creature that is not marked dirty. */
function touchUnstirred({ state, viewState, content }: Sim, events: readonly WorldEvent[]): void {
  const { portraits } = state.views!;
  if (content !== viewState.content) portraits.marks.touched.fill(-1);
  for (const event of events) {
    if (event.type !== 'damaged' && event.type !== 'healed') continue;
    const slot = state.creatures.slotById.get(event.creature);
    if (slot >= 0) portraits.touch(slot);
  }
}

/** Tells the jobs who is looking, and where each one's last view is. Returns the rows that have changed hands. */
function seat({ state, viewState, roster }: Sim, edition: ViewBuffers): number[] {
  const { viewers } = state.views!;
  const changedRows: number[] = [];
  state.memory.reserve(edition.index, roster.rowCount);
  const { rowBefore, isNew } = edition.index;
  edition.clear();
  viewers.clear();
  for (let row = 0; row < roster.rowCount; row++) {
    const player = roster.byRow[row];
    const isSame = player === viewState.byRow[row];
    if (!isSame) changedRows.push(row);
    if (!player) continue;
    viewers.insert(row);
    isNew[row] = isSame ? 0 : 1;
    rowBefore[row] = isSame ? row : (viewState.players.get(player.key)?.row ?? -1);
  }
  return changedRows;
}
