/** Checks that a world starts within its limits. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { counted } from '../../../shared/base/text.ts';
import { CHUNK_SIZE } from '../../../shared/navigation/chunks.ts';
import { type FieldLocation, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import type { Options } from '../schema/options.ts';
import type { TerrainOptions } from '../schema/terrain.ts';
import { LISTS } from './placed.ts';

export function checkSizes(options: Options, roles: number, top: FieldLocation, report: ProblemList): void {
  const { limits, terrain } = options;
  const refuse = (key: string, amount: string, limit: string, fix: string): void =>
    report.error(within(top, key), 'limit', `${amount} are more than ${limit}`, fix);
  const chunks = terrain ? countChunks(terrain) : 0;
  if (chunks > limits.chunks) {
    const fix = 'Make the terrain smaller, raise the limit, or load chunks as players need them.';
    refuse('terrain', counted(chunks, 'chunk'), `limits.chunks (${limits.chunks})`, fix);
  }
  const placed = LISTS.reduce((sum, list) => sum + options[list].length, 0);
  if (placed > limits.sources) {
    const [longest] = LISTS.toSorted((a, b) => options[b].length - options[a].length);
    const fix = 'Place fewer, or raise the limit.';
    refuse(longest, counted(placed, 'placed thing'), `limits.sources (${limits.sources})`, fix);
  }
  const varied = options.spawnPoints.filter((point) => point.with);
  const all = roles + new Set(varied.map((point) => JSON.stringify([point.template, point.with]))).size;
  if (all > LIMITS.templates) {
    refuse('templates', `${counted(all, 'template')} and roles`, `the limit of ${LIMITS.templates}`, 'Use fewer.');
  }
}

function countChunks({ min = [0, 0], max, rows = [] }: TerrainOptions): number {
  const end = max ?? [rows.reduce((widest, row) => Math.max(widest, row.length), 0), rows.length];
  const across = (axis: number): number => Math.ceil(end[axis] / CHUNK_SIZE) - Math.floor(min[axis] / CHUNK_SIZE);
  return across(0) * across(1);
}
