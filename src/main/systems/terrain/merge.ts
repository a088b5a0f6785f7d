/** A three-way merge of one chunk: what the `terrain` option has changed, without undoing what the host has. */
import { CHUNK_COLUMNS } from '../../../shared/navigation/chunks.ts';
import { type Draft, type FullColumn, type FullSpan, isFilled } from '../../content/terrain/columns.ts';

export function isSameDraft(a: Draft, b: Draft): boolean {
  const [first, second] = [a.palette.map(keyOf), b.palette.map(keyOf)];
  for (let i = 0; i < CHUNK_COLUMNS; i++) if (first[a.columns[i]] !== second[b.columns[i]]) return false;
  return true;
}

/** `before` and `after` are the option's, and `live` is `before` with the host's edits. */
export function mergeDrafts(before: Draft, after: Draft, live: Draft): Draft {
  const palette: FullColumn[] = [];
  const columns = new Uint16Array(CHUNK_COLUMNS);
  const merged = new Map<number, number>();
  for (let i = 0; i < CHUNK_COLUMNS; i++) {
    const [old, next, own] = [before.columns[i], after.columns[i], live.columns[i]];
    const key = (old * after.palette.length + next) * live.palette.length + own;
    if (!merged.has(key)) {
      merged.set(key, palette.push(mergeColumns(before.palette[old], after.palette[next], live.palette[own])) - 1);
    }
    columns[i] = merged.get(key)!;
  }
  return { palette, columns };
}

/** Field by field, so that a wall may rise on ground that the host has paved. Where both changed one, the host's stays. */
function mergeColumns(before: FullColumn, after: FullColumn, live: FullColumn): FullColumn {
  const solid = isSolid(live) === isSolid(before) ? after.solid : live.solid;
  if (JSON.stringify(live.spans) === JSON.stringify(before.spans)) return { solid, spans: after.spans };
  const count = before.spans.length;
  if (after.spans.length !== count || live.spans.length !== count) return { solid, spans: live.spans };
  const spans = live.spans.map((span, i) => mergeSpans(before.spans[i], after.spans[i], span));
  const fit = spans.every(({ floor, ceiling }, i) => floor < ceiling && ceiling <= (spans[i + 1]?.floor ?? Infinity));
  return { solid, spans: fit ? spans : live.spans };
}

function mergeSpans(before: FullSpan, after: FullSpan, live: FullSpan): FullSpan {
  const from = (...fields: (keyof FullSpan)[]): FullSpan =>
    fields.every((field) => live[field] === before[field]) ? after : live;
  const { fluid, depth } = from('fluid', 'depth');
  return {
    floor: from('floor').floor,
    ceiling: from('ceiling').ceiling,
    block: from('block').block,
    environment: from('environment').environment,
    fluid,
    depth,
    skyLight: from('skyLight').skyLight,
    blockLight: from('blockLight').blockLight,
  };
}

/** The store does not keep `solid` for a column that is filled in. */
const isSolid = (column: FullColumn): boolean => column.solid && !isFilled(column);
const keyOf = (column: FullColumn): string => JSON.stringify([isSolid(column), column.spans]);
