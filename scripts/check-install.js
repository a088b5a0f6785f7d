/**
 * Installs the package as users do, from `npm pack` and from a git URL, and uses it. It needs the npm registry, which is
 * why it is not among the tests. The git URL gives the last commit. `--run-only` leaves out the checks of types and of
 * the manifest, which do not depend on the version of Node.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const isRunOnly = process.argv.includes('--run-only');
const scratch = mkdtempSync(join(tmpdir(), 'teeming-install-'));
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

const FILES = {
  'package.json': '{ "name": "game", "private": true, "type": "module" }',
  'imp.js': `import { defineScript } from 'teeming/script';
    export const imp = defineScript({ memory: { n: 41 }, onSpawn: (c) => c.emit('answer', ++c.memory.n) });`,
  'app.js': `import { createWorld } from 'teeming';
    import { createMirror } from 'teeming/client';
    import { SpawnDirector } from 'teeming/director';
    const world = await createWorld({
      threads: 2,
      viewRadius: 8,
      store: 'realm.db',
      terrain: { min: [0, 0], max: [8, 8] },
      scripts: ['imp.js'],
      templates: { Imp: { script: 'imp' } },
    });
    world.send({ type: 'spawn', template: 'Imp', at: [1, 64, 1] });
    world.send({ type: 'join', player: 'ada', at: [2, 64, 2], level: 1 });
    for (const event of (await world.tick()).events) if (event.type === 'custom') console.log(event.data);
    const mirror = createMirror();
    mirror.apply(world.feed('ada') ?? new Uint8Array());
    console.log(mirror.creatures.get(1)?.template);
    const inspector = await world.inspect({ port: 0 });
    console.log((await fetch(inspector.url)).status, typeof SpawnDirector);
    await world.close();`,
};

function checkInstall(label, specifier) {
  const project = join(scratch, label);
  mkdirSync(project);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(project, name), text);
  const nodeTypes = `@types/node@${manifest.devDependencies['@types/node']}`;
  run(project, 'npm', 'install', '--no-audit', '--no-fund', '--loglevel=error', specifier, nodeTypes);
  for (const peer of Object.keys(manifest.peerDependencies)) {
    assert(!existsSync(join(project, 'node_modules', peer)), `${peer} is optional, and was installed`);
  }

  const installed = join(project, 'node_modules/teeming');
  const ours = /^(dist\/.*\.(js|d\.ts|html|css)|package\.json)$/;
  const tracked = new Set(run(root, 'git', 'ls-files').split('\n'));
  for (const entry of readdirSync(installed, { recursive: true, withFileTypes: true })) {
    const path = relative(installed, join(entry.parentPath, entry.name));
    if (!entry.isFile() || path.startsWith('node_modules/')) continue;
    assert(ours.test(path) || tracked.has(path), `${path} is in the package, but neither built nor in the repository`);
  }

  const summary = (threads) => JSON.parse(run(project, 'npx', 'teeming', 'run', '--threads', threads, '--json'));
  const [inline, onWorkers] = ['0', '2'].map(summary);
  assert.equal(onWorkers.threads, 2);
  assert.match(onWorkers.hash, /^[0-9a-f]+$/);
  assert.equal(onWorkers.hash, inline.hash);
  assert.equal(run(project, process.execPath, 'app.js'), '42\nImp\n200 function\n');
  if (!isRunOnly) checkTypes(project);
  console.log(`Installed from ${label}, it works on Node ${process.versions.node}.`);
}

function checkTypes(project) {
  for (const [module, resolution] of [
    ['nodenext', 'nodenext'],
    ['esnext', 'bundler'],
  ]) {
    const flags = ['--noEmit', '--strict', '--checkJs', '--target', 'es2022', '--types', 'node'];
    const modules = ['--module', module, '--moduleResolution', resolution];
    run(project, join(root, 'node_modules/.bin/tsc'), ...flags, ...modules, 'app.js', 'imp.js');
  }
}

/** The newest release, and not the one in the lockfile: npm refuses a peer that is out of range, even an optional one. */
function checkBesideColyseus(tarball) {
  const project = join(scratch, 'colyseus');
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), FILES['package.json']);
  run(project, 'npm', 'install', '--no-audit', '--no-fund', '--loglevel=error', '@colyseus/core@latest', tarball);
  const program = "import('teeming/colyseus').then(({ defineZones }) => console.log(typeof defineZones))";
  assert.equal(run(project, process.execPath, '-e', program), 'function\n');
  console.log('Installed beside the newest Colyseus.');
}

try {
  const packed = run(root, 'npm', 'pack', '--silent', '--pack-destination', scratch);
  const tarball = join(scratch, packed.trim().split('\n').at(-1));
  if (!isRunOnly) {
    run(root, 'npx', 'publint', '--strict', tarball);
    run(root, 'npx', 'attw', '--profile', 'esm-only', tarball);
  }
  checkInstall('a tarball', tarball);
  checkBesideColyseus(tarball);
  checkInstall('a git URL', `git+${pathToFileURL(root).href}`);
} catch (error) {
  console.error(error.stdout || '', error.message);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
