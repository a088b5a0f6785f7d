/** The main thread's part in `world.view`. Its cost follows players. */
import { drawPages } from '../../../shared/views/draw.ts';
import { reportViews } from '../../../shared/views/report.ts';
import type { Sim } from '../../state/sim.ts';
import { noteActivities } from './activities.ts';

/**
 * Views are worked out unless the host reads feeds and no views. The first are left until they are read, or until the
 * world is about to change, since by then the host has shown which it reads.
 */
export function startViewsUnlessFed(sim: Sim): void {
  const { latest, hasReadFeed, tick } = sim.viewState;
  if (!latest && !hasReadFeed && tick >= 0 && sim.roster.byKey.size > 0) startViews(sim);
}

/** Works out on this thread views in which everything enters. */
export function startViews(sim: Sim): void {
  const { state, content, moment, regions, roster } = sim;
  const scene = { state, content, moment, nearby: regions.nearby, taskIndex: 0, jobNumber: 0 };
  const changedRows = indexViewers(sim);
  drawPages(scene, 0, regions.pageCount);
  reportViews(scene, 0, roster.rowCount);
  noteActivities(sim, []);
  collectViews(sim, changedRows);
}

export function stopViews({ state, viewState }: Sim): void {
  if (!viewState.latest) return;
  viewState.latest = null;
  viewState.players.clear();
  viewState.activities.clear();
  viewState.byRow.length = 0;
  state.views!.shown.pages.drawn.fill(0);
}

/** Tells the jobs who is looking, and where each one's last view is. Returns the rows that have changed hands. */
export function indexViewers({ state, viewState, roster, regions, tick }: Sim): number[] {
  const { viewers, shown } = state.views!;
  const buffers = state.views!.buffersFor(tick);
  const changedRows: number[] = [];
  shown.reserve(Math.max(1, regions.pageCount));
  state.memory.reserve(buffers.index, roster.rowCount);
  const { rowBefore, isNew } = buffers.index;
  buffers.clear();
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

export function collectViews({ state, viewState, roster, content, tick }: Sim, changedRows: number[]): void {
  const { byRow, players, latest } = viewState;
  for (const row of changedRows) if (byRow[row]) players.delete(byRow[row].key);
  for (const row of changedRows) {
    const player = (byRow[row] = roster.byRow[row]);
    if (player) players.set(player.key, player);
  }
  const templates =
    latest && content === viewState.content
      ? latest.templates
      : Object.freeze(content.templates.map(({ name, health }) => Object.freeze({ name, maxHealth: health })));
  viewState.content = content;
  viewState.latest = { buffers: state.views!.buffersFor(tick), players, templates };
}
