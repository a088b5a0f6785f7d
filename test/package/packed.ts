import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll } from 'vitest';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** A folder outside the checkout that has what `npm pack` gives, installed with no registry. It lasts for one file. */
export function usePackedProject(name: string) {
  const project = realpathSync(mkdtempSync(join(tmpdir(), name)));
  const installed = join(project, 'node_modules/teeming');

  /** Installs other packages, as links to the checkout's. */
  function link(...names: string[]) {
    for (const name of names) {
      const path = join(project, 'node_modules', name);
      mkdirSync(dirname(path), { recursive: true });
      rmSync(path, { force: true });
      symlinkSync(join(root, 'node_modules', name), path, 'junction');
    }
  }

  beforeAll(() => {
    mkdirSync(installed, { recursive: true });
    const packed = execFileSync('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', project], {
      cwd: root,
      encoding: 'utf8',
    });
    const tarball = join(project, packed.trim().split('\n').at(-1));
    execFileSync('tar', ['-xzf', tarball, '-C', installed, '--strip-components=1']);
    link(...Object.keys(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).dependencies));
  });
  afterAll(() => rmSync(project, { recursive: true }));

  const node = (...args) => spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8', timeout: 120_000 });
  return { project, installed, link, node };
}
