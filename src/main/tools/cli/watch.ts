import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import type { FSWatcher } from 'chokidar';
import { counted, printable } from '../../../shared/base/text.ts';
import { pickReloadable, RELOADABLE } from '../../content/load/reloadable.ts';
import { type FieldLocation, wholeFile } from '../../content/problems/location.ts';
import { formatProblems } from '../../content/problems/print.ts';
import { problemAt } from '../../content/problems/problem-list.ts';
import { ContentError, type Problem } from '../../content/problems/problem.ts';
import type { World } from '../../world/api.ts';
import { loadScenario, type Overrides, type Scenario } from './scenario.ts';
import { foldersToWatch, watchContent } from './watched-files.ts';

/** A save, or a checkout, is several changes in a row. */
const QUIET_MS = 150;

/** `--watch`: notices changed files, and reloads a world from them. */
export class Reloader {
  /** The last that loaded. */
  scenario: Scenario;
  /** Why the files as they now are did not load, if they did not. */
  refusal: string[] = [];
  /** What has changed in files that did load, and yet cannot be applied to a running world. */
  unapplied: Problem[] = [];
  /** Of each file that is read only at the start. */
  private readonly digests = new Map<string, string | null>();
  private readonly first: Scenario;
  private readonly path: string;
  private readonly overrides: Overrides;
  private readonly say: (text: string) => void;
  private watcher: FSWatcher | null = null;
  private folders: string[] = [];
  private changedAt = Infinity;

  constructor(path: string, overrides: Overrides, scenario: Scenario, say: (text: string) => void) {
    this.scenario = this.first = scenario;
    this.path = path;
    this.overrides = overrides;
    this.say = say;
  }

  async start(): Promise<void> {
    for (const file of fixedFiles(this.first)) this.digests.set(file, await digestOf(file));
    await this.watch(await foldersOf(this.scenario));
    this.say('Watching for changes. Ctrl+C stops.');
  }

  /** Call it between ticks. */
  async reloadIfChanged(world: World): Promise<void> {
    if (performance.now() - this.changedAt < QUIET_MS) return;
    this.changedAt = Infinity;
    try {
      // chokidar can lose a folder that is replaced while it reads. What changes before it is ready is loaded below.
      await this.watch(this.folders);
      // The world would find the same errors, but could not say where in the world file they are.
      const fresh = await loadScenario(this.path, this.overrides);
      await world.reload(pickReloadable(fresh.options));
      this.scenario = fresh;
      const folders = await foldersOf(fresh);
      if (!isDeepStrictEqual(folders, this.folders)) await this.watch(folders);
      this.refusal = [];
      this.unapplied = await this.fixedChanges();
      this.say(`Reloaded after tick ${world.stats().ticks}, with ${counted(world.warnings.length, 'warning')}.`);
      const fixed = this.unapplied.map(({ field, file }) => field || printable(file!));
      if (fixed.length > 0) this.say(`Restart to apply the change to ${fixed.join(', ')}.`);
    } catch (error) {
      this.refusal =
        error instanceof ContentError ? formatProblems({ errors: error.errors }) : [printable(String(error))];
      this.say([...this.refusal, 'Not reloaded; the world goes on as it was.'].join('\n'));
    }
  }

  async close(): Promise<void> {
    await this.watcher?.close();
  }

  private async fixedChanges(): Promise<Problem[]> {
    const [before, after] = [this.first, this.scenario].map(({ options, inputs, bots }): Record<string, unknown> =>
      inputs ? { ...options, inputs, bots } : options,
    );
    const source = this.scenario.origin?.source ?? { file: this.path };
    const places: FieldLocation[] = Object.keys({ ...before, ...after })
      .filter((key) => !(RELOADABLE as readonly string[]).includes(key) && !isDeepStrictEqual(before[key], after[key]))
      .map((key) => ({ source, path: [key], part: 'key' }));
    for (const [file, digest] of this.digests) if ((await digestOf(file)) !== digest) places.push(wholeFile(file));
    return places.map((place) => problemAt(place, 'needs-restart', 'has changed since the world started', null));
  }

  private async watch(folders: string[]): Promise<void> {
    // First, since watchers of one path share its handle, dead or alive.
    await this.close();
    this.folders = folders;
    const watcher = (this.watcher = watchContent([resolve(this.path), ...this.digests.keys()], folders));
    watcher.on('all', () => (this.changedAt = performance.now()));
    watcher.on('error', (error) => this.say(printable(`Some changes may go unseen: ${String(error)}`)));
    await new Promise<void>((ready) => watcher.once('ready', ready));
  }
}

function foldersOf({ content }: Scenario): Promise<string[]> {
  return foldersToWatch([content.options.assets].flat());
}

/** Script modules, and a level's mesh. */
function fixedFiles({ content }: Scenario): string[] {
  const scripts = content.scriptUrls.filter((url) => url.startsWith('file:')).map((url) => fileURLToPath(url));
  const mesh = content.options.terrain?.mesh;
  const level = typeof mesh === 'string' ? mesh : mesh?.file;
  return level === undefined ? scripts : [...scripts, resolve(level)];
}

async function digestOf(file: string): Promise<string | null> {
  const bytes = await readFile(file).catch(() => null);
  return bytes && createHash('sha256').update(bytes).digest('hex');
}
