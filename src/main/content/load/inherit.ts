import { LIMITS } from '../../../shared/base/limits.ts';
import { quote } from '../../../shared/base/text.ts';
import type { Dialect } from '../../../shared/content/rules.ts';
import { type FieldLocation, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { suggester } from '../problems/suggest.ts';
import type { Fields } from '../schema/introspect.ts';

/** One file's own fields. */
export interface Layer {
  fields: Fields;
  place: FieldLocation;
  dialect: Dialect;
}

/** A file, then its parent, and so on up. */
export interface Lineage {
  layers: Layer[];
  /** False if the chain is broken, so that a field it lacks may only be out of reach. */
  whole: boolean;
}

/** Follows each `Parent`. An undefined layer is a file whose faults have been reported already. */
export function traceLineages(
  layers: ReadonlyMap<string, Layer | undefined>,
  noun: string,
  report: ProblemList,
): Map<string, Lineage> {
  const suggest = suggester(layers.keys());

  function trace(id: string, own: Layer): Lineage {
    const ids = [id];
    const chain = [own];
    const place = within(own.place, 'Parent');
    for (let parent = own.fields.Parent; parent !== undefined; parent = chain[chain.length - 1].fields.Parent) {
      if (typeof parent !== 'string') return { layers: chain, whole: false };
      const layer = layers.get(parent);
      // Each fault is reported by the file that has it, not by those that inherit from that file.
      if (parent === id) {
        const message = `inherits from itself: ${[...ids, id].join(' → ')}`;
        report.error(place, 'cycle', message, 'Remove Parent from one of them.');
      } else if (!layers.has(parent) && chain.length === 1) {
        const fix = suggest(parent, 'Load the pack that has it, or remove Parent.');
        report.error(place, 'unknown-parent', `there is no ${noun} ${quote(parent)} to inherit from`, fix);
      } else if (layer && !ids.includes(parent)) {
        ids.push(parent);
        if (chain.push(layer) <= LIMITS.nesting + 1) continue;
        report.error(place, 'limit', `has more than ${LIMITS.nesting} ancestors`, 'Shorten the chain of parents.');
      }
      return { layers: chain, whole: false };
    }
    return { layers: chain, whole: true };
  }

  const lineages = new Map<string, Lineage>();
  for (const [id, layer] of layers) if (layer) lineages.set(id, trace(id, layer));
  return lineages;
}
