/** Loads and checks the modules of the `scripts` option, so that a fault in one is found before the world starts. */
import { existsSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { quote } from '../../../shared/base/text.ts';
import { builtInScript } from '../../../shared/content/built-in-scripts.ts';
import { describeThrow } from '../../../shared/scripting/thrown.ts';
import {
  HOOKS,
  importUserModule,
  type Preload,
  UserCode,
  type UserExport,
} from '../../../shared/scripting/user-code.ts';
import { trialImport } from '../../threads/trial-import.ts';
import { importTimeoutMs } from '../../threads/watchdog.ts';
import { hostPreloads } from '../../threads/worker-options.ts';
import { type FieldLocation, wholeFile, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { didYouMean } from '../problems/suggest.ts';
import { callback, name } from '../schema/fields.ts';
import { parseOrReport } from '../schema/issues.ts';
import type { Options } from '../schema/options.ts';

const hook = callback().refine(
  (value) => !/Async|Generator/.test(Object.prototype.toString.call(value)),
  'must be a plain function, not async and not a generator: a tick cannot wait for it',
);

const SCHEMAS = {
  script: z.strictObject({
    name: name.optional(),
    memory: z
      .record(name, z.number())
      .refine((memory) => Object.keys(memory).length <= LIMITS.scriptMemory, `may hold ${LIMITS.scriptMemory} numbers`)
      .optional(),
    spells: z.array(name).max(LIMITS.spellsPerTemplate).optional(),
    ...Object.fromEntries(HOOKS.map((key) => [key, hook.optional()])),
  }),
  condition: z.strictObject({ name: name.optional(), allows: hook }),
};

export function toModuleUrl(module: string | URL): string {
  return module instanceof URL || module.startsWith('file:') ? String(module) : pathToFileURL(module).href;
}

/** The modules that this thread has imported, and the preloads that each needs on a worker. */
const imported = new Map<string, Preload[]>();

export function preloadsFor(urls: readonly string[]): Preload[] {
  return urls.flatMap((url) => imported.get(url) ?? []);
}

export async function loadScripts(
  urls: string[],
  options: Options,
  top: FieldLocation,
  report: ProblemList,
): Promise<UserCode> {
  const exports: UserExport[] = [];
  const needsTrial = options.threads !== 0 && urls.some((url) => !imported.has(url) || hostPreloads().length > 0);
  const trial = needsTrial ? await trialImport(urls, importTimeoutMs(options.limits)) : null;
  for (const [index, url] of urls.entries()) {
    const listed = within(top, 'scripts', index);
    const file = url.startsWith('file:') ? fileURLToPath(url) : url;
    if (trial?.fatal?.module === index) {
      const fix = 'Every worker runs the top level of a module, so keep that to definitions.';
      report.error(listed, 'bad-script', `${quote(file)} cannot be loaded: ${trial.fatal.reason}`, fix);
      // The trial did not reach the later ones.
      break;
    }
    const found = await importOrReport(url, file, index, listed, report);
    if (found.length > 0 && !imported.get(url)?.length) imported.set(url, trial?.preloads ?? []);
    for (const each of found) checkExport(each, within(wholeFile(file), each.name), exports, report);
    exports.push(...found);
  }
  return new UserCode(exports);
}

async function importOrReport(
  url: string,
  file: string,
  index: number,
  listed: FieldLocation,
  report: ProblemList,
): Promise<UserExport[]> {
  if (file !== url && !existsSync(file)) {
    report.error(listed, 'bad-script', `there is no file ${quote(file)}`, 'Give the path or URL of a module.');
    return [];
  }
  try {
    const found = await importUserModule(url, index);
    const fix = 'Export what defineScript or defineCondition returns.';
    if (found.length === 0) report.error(listed, 'bad-script', `${quote(file)} exports no script or condition`, fix);
    return found;
  } catch (thrown) {
    const { message, stack } = describeThrow(thrown);
    const frame = stack.find((line) => line.includes(url) || line.includes(file));
    const fix =
      /\.[cm]?ts$/.test(file) && /extension/.test(message)
        ? 'Run Node with a TypeScript loader, such as `--import tsx`.'
        : null;
    report.error(listed, 'bad-script', `${quote(file)} cannot be loaded: ${message}${frame ? ` (${frame})` : ''}`, fix);
    return [];
  }
}

function checkExport(found: UserExport, place: FieldLocation, earlier: UserExport[], report: ProblemList): void {
  const { kind, name: given } = found;
  parseOrReport(SCHEMAS[kind], found.value, (...path) => within(place, ...path), report);
  const isBuiltIn = kind === 'script' && typeof given === 'string' && builtInScript(given) !== undefined;
  if (given === 'default') report.error(place, 'bad-script', `this ${kind} has no name`, 'Give it a `name` field.');
  else if (isBuiltIn || earlier.some((other) => other.kind === kind && other.name === given)) {
    report.error(place, 'duplicate-name', `there is already a ${kind} named ${quote(given)}`, 'Rename one of them.');
  }
}

/** Only a script that is used needs its spells, so that worlds with different spells can share a module. */
export function checkScriptSpells(
  script: string,
  { options, code }: { options: Options; code: UserCode },
  place: FieldLocation,
  report: ProblemList,
): void {
  const spells = code.script(script)?.spells;
  // A malformed list has been reported already.
  for (const id of SCHEMAS.script.shape.spells.safeParse(spells).data ?? []) {
    if (id in options.spells) continue;
    const fix = didYouMean(id, Object.keys(options.spells)) ?? 'Add it to spells.';
    report.error(place, 'unknown-spell', `script ${quote(script)} lists the unknown spell ${quote(id)}`, fix);
  }
}
