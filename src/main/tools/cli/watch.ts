import { dirname, posix, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type FSWatcher, watch } from 'chokidar';
import { counted, printable } from '../../../shared/base/text.ts';
import { JSON_ENDING } from '../../content/load/folders.ts';
import { findLayout } from '../../content/load/layout.ts';
import { pickReloadable, RELOADABLE } from '../../content/load/reloadable.ts';
import { formatProblems } from '../../content/problems/print.ts';
import { ProblemList } from '../../content/problems/problem-list.ts';
import { ContentError } from '../../content/problems/problem.ts';
import type { World } from '../../world/api.ts';
import { loadScenario, type Overrides, type Scenario } from './scenario.ts';

/** A save, or a checkout, is several changes in a row. */
const QUIET_MS = 150;

/** `--watch`: notices changed files, and reloads a world from them. */
export class Reloader {
  /** The last that loaded. */
  scenario: Scenario;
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
    await this.watchFiles();
    this.say('Watching for changes. Ctrl+C stops.');
  }

  /** Call it between ticks. */
  async reloadIfChanged(world: World): Promise<void> {
    if (performance.now() - this.changedAt < QUIET_MS) return;
    this.changedAt = Infinity;
    try {
      // The world would find the same errors, but could not say where in the world file they are.
      const fresh = await loadScenario(this.path, this.overrides);
      await world.reload(pickReloadable(fresh.options));
      this.scenario = fresh;
      await this.watchFiles();
      this.say(`Reloaded after tick ${world.stats().ticks}, with ${counted(world.warnings.length, 'warning')}.`);
      const fixed = this.fixedChanges();
      if (fixed.length > 0) this.say(`Restart to apply the change to ${fixed.join(', ')}.`);
    } catch (error) {
      const lines =
        error instanceof ContentError ? formatProblems({ errors: error.errors }) : [printable(String(error))];
      this.say([...lines, 'Not reloaded; the world goes on as it was.'].join('\n'));
    }
  }

  async close(): Promise<void> {
    await this.watcher?.close();
  }

  private fixedChanges(): string[] {
    const [before, after] = [this.first, this.scenario].map(({ options }): Record<string, unknown> => options);
    return Object.keys({ ...before, ...after }).filter(
      (key) => !(RELOADABLE as readonly string[]).includes(key) && !isDeepStrictEqual(before[key], after[key]),
    );
  }

  private async watchFiles(): Promise<void> {
    const folders = await packFolders([this.scenario.content.options.assets].flat());
    if (this.watcher && isDeepStrictEqual(folders, this.folders)) return;
    const watcher = watchContent(resolve(this.path), folders);
    watcher.on('all', () => (this.changedAt = performance.now()));
    watcher.on('error', (error) => this.say(printable(`Some changes may go unseen: ${String(error)}`)));
    await new Promise<void>((ready) => watcher.once('ready', ready));
    await this.close();
    this.watcher = watcher;
    this.folders = folders;
  }
}

/** Watches parents too, so that a file or a whole pack may be taken away and put back. */
function watchContent(worldFile: string, folders: string[]): FSWatcher {
  const targets = [worldFile, ...folders];
  const [world, ...packs] = targets.map(withSlashes);
  const isWithin = (path: string, folder: string): boolean => posix.join(path, '/').startsWith(posix.join(folder, '/'));
  return watch([...new Set(targets.map(watchableParent))], {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    ignored: (path, stats) => {
      if ([world, ...packs].some((target) => isWithin(target, path))) return false;
      if (!packs.some((pack) => isWithin(path, pack))) return true;
      return /\/(\.git|node_modules)$/.test(path) || (!!stats?.isFile() && !JSON_ENDING.test(path));
    },
  });
}

/** As chokidar writes every path, on any system. */
function withSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}

/** chokidar cannot be given a folder with a backslash in its name, but it finds one from above. */
function watchableParent(path: string): string {
  const parent = dirname(path);
  return parent.split(sep).some((name) => name.includes('\\')) ? watchableParent(parent) : parent;
}

/** A pack that is given at `Spawn` has its groups and block sets outside that folder. */
async function packFolders(packs: string[]): Promise<string[]> {
  const folders: string[] = [];
  for (const root of packs.map((pack) => resolve(pack))) {
    const found = Object.values((await findLayout(root, new ProblemList())).folders).flat();
    folders.push(root, ...found.map((folder) => resolve(folder)).filter((folder) => !folder.startsWith(root + sep)));
  }
  return folders;
}
