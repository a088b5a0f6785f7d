/** Reads the `restore` option, and says why if it cannot be used. */
import { readFile } from 'node:fs/promises';
import { quote } from '../../../shared/base/text.ts';
import { templateKey } from '../../content/compile/variants.ts';
import { wholeFile, within } from '../../content/problems/location.ts';
import { problemAt } from '../../content/problems/problem-list.ts';
import { ContentError, type Problem } from '../../content/problems/problem.ts';
import type { Options } from '../../content/schema/options.ts';
import { decode } from '../../files/snapshot-container.ts';
import { onlyPart, type PartReader } from '../../files/snapshot-parts.ts';
import type { Sim } from '../../state/sim.ts';
import type { Head } from './head.ts';

export interface OpenSnapshot {
  read: PartReader;
  head: Head;
  problem: (code: string, message: string, fix: string | null) => Problem;
}

const UNREADABLE: Record<string, string> = { ENOENT: 'does not exist', EISDIR: 'is a folder' };

export async function openSnapshot(given: string | Uint8Array, options: Options): Promise<OpenSnapshot> {
  const place = typeof given === 'string' ? wholeFile(given) : within(wholeFile(null), 'restore');
  const problem: OpenSnapshot['problem'] = (code, message, fix) =>
    problemAt(place, code, `the snapshot ${message}`, fix);
  let read: PartReader;
  let head: Head;
  try {
    read = decode(typeof given === 'string' ? await readFile(given) : given);
    head = onlyPart<Head>(read, 'head').data;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new ContentError([
      problem('bad-snapshot', code ? (UNREADABLE[code] ?? `cannot be read (${code})`) : message, null),
    ]);
  }
  const errors = Object.entries(head.size)
    .filter(([what, count]) => count > options.limits[what as keyof Head['size']])
    .map(([what, count]) => problem('limit', `holds ${count} ${what}, more than limits.${what}`, 'Raise that limit.'));
  if (head.tickRate !== options.tickRate) {
    const message = `counts time at ${head.tickRate} ticks a second, not ${options.tickRate}`;
    errors.push(problem('bad-snapshot', message, `Set tickRate to ${head.tickRate}.`));
  }
  if (errors.length > 0) throw new ContentError(errors);
  return { read, head, problem };
}

/** What a restored world holds that its options no longer explain. `options` are the ones given. */
export function restoreWarnings(sim: Sim, { head, problem }: OpenSnapshot, options: Options): Problem[] {
  const warnings: Problem[] = [];
  if (String(options.seed) !== String(head.seed) && options.seed !== 'teeming') {
    warnings.push(problem('snapshot-seed', `goes on with its own seed, ${quote(String(head.seed))}`, null));
  }
  for (const stopped of sim.stoppedScripts.list()) {
    warnings.push(problem('snapshot-script', `has stopped the ${stopped}`, 'Once that is mended, call reload().'));
  }
  const lost = head.templates.filter(({ name }) => !sim.content.templateByName.has(name));
  if (lost.length === 0) return warnings;
  const used = new Set(Array.from(sim.regions.slots(), (slot) => sim.state.creatures.hot.template[slot]));
  for (const { name } of lost.filter((template) => used.has(sim.catalogue.templates.find(templateKey(template))))) {
    const message = `has creatures of the template ${quote(name)}, which the world no longer defines`;
    warnings.push(problem('snapshot-template', message, 'They stay as they were saved.'));
  }
  return warnings;
}
