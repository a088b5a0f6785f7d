import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';

const root = fileURLToPath(new URL('..', import.meta.url));

/** Checks a scratch project whose `src` has these files. */
function check(files: Record<string, string>) {
  const project = mkdtempSync(join(tmpdir(), 'teeming-layers-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  for (const [file, code] of Object.entries(files)) {
    mkdirSync(dirname(join(project, 'src', file)), { recursive: true });
    writeFileSync(join(project, 'src', file), code);
  }
  const args = ['--import', 'tsx', 'scripts/check-layers.ts', project];
  return spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
}

test('imports that run down the layers pass', () => {
  const files = {
    'index.ts': "import './main/tools/cli/a.ts';",
    'main/tools/cli/a.ts': "import '../../world/a.ts';\nimport '../../queries/a.ts';",
    'main/world/a.ts': "import '../queries/a.ts';\nimport '../state/a.ts';",
    'main/systems/terrain/a.ts': "import '../../../shared/navigation/terrain/a.ts';\nstate.blockTerrain;",
    'main/tick/jobs.ts': "import '../../workers/run/a.ts';",
    'workers/run/a.ts': "import '../ai/a.ts';\nimport '../../shared/base/a.ts';",
  };
  expect(check(files)).toMatchObject({ status: 0, stderr: '' });
});

test('each import that leaves its place is refused, with its line', () => {
  const cases = [
    [
      'main/state/a.ts',
      "\nimport type {\n  A,\n} from '../tick/a.ts';",
      ':4 imports src/main/tick/a.ts, which runs upward',
    ],
    ['main/state/b.ts', "export * from '../tick/a.ts';", ':1 imports src/main/tick/a.ts, which runs upward'],
    ['main/world/a.ts', "await import('../tools/a.ts');", ':1 imports src/main/tools/a.ts, which runs upward'],
    ['main/world/b.ts', "import '../../index.ts';", ':1 imports src/index.ts, which leaves main/'],
    ['shared/base/a.ts', "import '../../main/state/a.ts';", ':1 imports src/main/state/a.ts, which leaves shared/'],
    ['workers/ai/a.ts', "import '../../main/state/a.ts';", ':1 imports src/main/state/a.ts, which leaves workers/'],
    ['main/tick/a.ts', "import '../../workers/run/a.ts';", ':1 imports src/workers/run/a.ts, which leaves main/'],
    [
      'main/tools/a.ts',
      "import type { A } from '../state/a.ts';",
      ':1 imports src/main/state/a.ts, which reaches past',
    ],
    ['main/tools/b.ts', 'world.internals.sim;', " uses a world's internals"],
    [
      'workers/ai/b.ts',
      "import '../../shared/navigation/terrain/a.ts';",
      ':1 imports src/shared/navigation/terrain/a.ts, which reaches past the navigation',
    ],
    ['workers/ai/c.ts', 'const { blockTerrain } = state;', ' reads columns and spans'],
    ['main/loose.ts', '', ' is in no layer'],
    ['main/other/a.ts', '', ' is in no layer'],
  ];
  const { status, stderr } = check(Object.fromEntries(cases));
  for (const [file, , message] of cases) expect(stderr).toContain(`src/${file}${message}`);
  expect(status).toBe(1);
});

test.each([
  ['files', { 'main/state/a.ts': "import './b.ts';", 'main/state/b.ts': "import type { A } from './a.ts';" }],
  ['folders', { 'main/systems/x/a.ts': "import '../y/a.ts';", 'main/systems/y/b.ts': "import '../x/b.ts';" }],
])('a circle of %s is refused', (_, files) => {
  const { status, stderr } = check(files);
  expect(stderr).toContain('run in a circle');
  for (const file of Object.keys(files)) expect(stderr).toContain(`src/${file}:1 imports`);
  expect(status).toBe(1);
});
