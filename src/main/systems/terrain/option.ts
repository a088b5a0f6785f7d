/** Brings a world's terrain under its `terrain` option. */
import { wholeFile, within } from '../../content/problems/location.ts';
import { problemAt } from '../../content/problems/problem-list.ts';
import { ContentError } from '../../content/problems/problem.ts';
import type { TerrainOptions } from '../../content/schema/terrain.ts';
import type { Draft } from '../../content/terrain/columns.ts';
import { chunkRectangle, draftTerrain, type Rectangle, terrainDrafter } from '../../content/terrain/patches.ts';
import type { Sim } from '../../state/sim.ts';
import { tooManyNames } from '../reload.ts';
import { afterEdit } from './after-edit.ts';
import { unloadChunk, writeChunk } from './edits.ts';
import { isSameDraft, mergeDrafts } from './merge.ts';

export function layTerrain(sim: Sim, option: TerrainOptions | undefined): void {
  if (!option) return;
  for (const [x, z, draft] of draftTerrain(option)) write(sim, x, z, draft);
  sim.terrain.option = JSON.stringify(option);
}

/**
 * Makes in a restored world the changes that the option has had since, as edits. What the host has patched, loaded or
 * unloaded stays so. Where the earlier option is not known, the world only gains the chunks that it lacks.
 */
export function updateTerrain(sim: Sim, option: TerrainOptions | undefined): void {
  const { terrain } = sim;
  const json = JSON.stringify(option);
  if (!option || json === terrain.option) return;
  const before = terrain.option === null ? null : terrainDrafter(JSON.parse(terrain.option) as TerrainOptions);
  const after = terrainDrafter(option);
  // First, to make room under the limit.
  for (const [x, z] of before?.chunks() ?? []) {
    const chunk = terrain.chunkAt(x, z);
    if (!chunk || after.has(x, z) || !isSameDraft(before!.draft(x, z), terrain.read(chunk))) continue;
    unloadChunk(sim, { type: 'unloadChunk', chunk: [x, z] });
  }
  const edited: Rectangle[] = [];
  for (const [x, z] of after.chunks()) {
    const chunk = terrain.chunkAt(x, z);
    // The host has loaded this one itself, or has unloaded it.
    if (Boolean(chunk) !== Boolean(before?.has(x, z))) continue;
    let draft = after.draft(x, z);
    if (chunk) {
      const old = before!.draft(x, z);
      if (isSameDraft(old, draft)) continue;
      draft = mergeDrafts(old, draft, terrain.read(chunk));
    }
    write(sim, x, z, draft);
    edited.push(chunkRectangle(x, z));
  }
  afterEdit(sim, edited);
  terrain.option = json;
}

function write(sim: Sim, x: number, z: number, draft: Draft): void {
  if (!writeChunk(sim, x, z, draft)) return;
  if (sim.terrain.chunkAt(x, z) || sim.terrain.chunks.size < sim.options.limits.chunks) throw tooManyNames('terrain');
  const message = 'with those of the snapshot, it has more chunks than limits.chunks';
  throw new ContentError([problemAt(within(wholeFile(null), 'terrain'), 'limit', message, 'Raise that limit.')]);
}
