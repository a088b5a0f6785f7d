import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));
const project = realpathSync(mkdtempSync(join(tmpdir(), 'teeming app é ')));
const modules = join(project, 'node_modules');

const SCRIPT = `defineScript({ memory: { n: 41 }, onSpawn(c) { c.emit('answer', ++c.memory.n); } })`;
const TYPED = `import { defineScript, type ScriptContext } from 'teeming/script';
  enum Start { n = 41 }
  const next = (c: ScriptContext<{ n: number }>): number => ++c.memory.n;
  export const imp = defineScript({ memory: { n: Start.n as number }, onSpawn: (c) => c.emit('answer', next(c)) });`;
const app = (script) => `createWorld({
    threads: 2,
    terrain: { min: [0, 0], max: [8, 8] },
    scripts: ['${script}'],
    templates: { Imp: { script: 'imp' } },
  }).then(async (world) => {
    world.send({ type: 'spawn', template: 'Imp', at: [1, 64, 1] });
    for (const event of (await world.tick()).events) if (event.type === 'custom') console.log(event.data);
    await world.close();
  });`;
const IMPORT = `import { createWorld } from 'teeming';`;

const FILES = {
  'package.json': '{ "type": "module" }',
  'imp.js': `import { defineScript } from 'teeming'; export const imp = ${SCRIPT};`,
  'app.js': IMPORT + app('imp.js'),
  'imp.cjs': `const { defineScript } = require('teeming/script'); module.exports = { imp: ${SCRIPT} };`,
  'app.cjs': `const { createWorld } = require('teeming'); ${app('imp.cjs')}`,
  'imp.ts': TYPED,
  'app.ts': IMPORT + app('imp.ts'),
  'common/package.json': '{}',
  'common/imp.ts': TYPED,
  'common/app.ts': IMPORT + app('common/imp.ts'),
  'mistakes.ts': `import { defineCondition, defineScript } from 'teeming/script';
    export const wet = defineCondition({ allows: ({ published, hour }) => published('rain') === true && hour > 6 });
    export const imp = defineScript({
      memory: { n: 0 },
      onHit(c, { by }) {
        if (by !== null) c.attack(by);
        // @ts-expect-error
        c.memory.typo = 1;
        // @ts-expect-error
        c.walkTo([1, 2]);
      },
    });`,
  'faulty.js': `const fail = () => { throw new Error('plain'); };
    const ping = (c) => pong(c, c.memory.depth++);
    const pong = (c) => ping(c, c.random());
    export const faulty = {
      memory: { depth: 0 },
      onUpdate(c) {
        if (c.id === 1) [1].forEach(fail);
        if (c.id === 2) c.wait(-1);
        if (c.id === 3) return Promise.resolve();
        if (c.id === 4) throw 7;
      },
      onDeath: ping,
    };
    export const broken = { allows: () => fail() };`,
  'faults.js': `${IMPORT}
    Error.stackTraceLimit = 50;
    for (const threads of [0, 1, 2]) {
      const world = await createWorld({
        threads,
        terrain: { min: [0, 0], max: [8, 8] },
        scripts: ['faulty.js'],
        templates: { Imp: { script: 'faulty' } },
        rules: { markers: { M: { NPCs: [{ Id: 'Imp' }], Conditions: ['broken'] } } },
        markers: [{ name: 'm', rule: 'M', at: [2, 64, 2] }],
      });
      world.send({ type: 'join', player: 'ada', at: [1, 64, 1] });
      for (let i = 0; i < 5; i++) world.send({ type: 'spawn', template: 'Imp', at: [1, 64, 1] });
      world.send({ type: 'kill', creature: 5 });
      const events = [];
      for (let i = 0; i < 20; i++) events.push(...(await world.tick()).events);
      console.log(JSON.stringify({ hash: world.hash(), faults: events.filter(({ type }) => type === 'fault') }));
      await world.close();
    }`,
};

beforeAll(() => {
  mkdirSync(join(modules, 'teeming'), { recursive: true });
  mkdirSync(join(project, 'common'));
  const packed = execFileSync('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', project], {
    cwd: root,
    encoding: 'utf8',
  });
  const tarball = join(project, packed.trim().split('\n').at(-1));
  execFileSync('tar', ['-xzf', tarball, '-C', join(modules, 'teeming'), '--strip-components=1']);
  const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  for (const name of [...Object.keys(dependencies), 'tsx', '@types/node']) {
    mkdirSync(join(modules, name, '..'), { recursive: true });
    mkdirSync(join(modules, name, '..'), { recursive: true });
    symlinkSync(join(root, 'node_modules', name), join(modules, name), 'junction');
  }
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(project, name), text);
});
afterAll(() => rmSync(project, { recursive: true }));

const node = (...args) => spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8', timeout: 120_000 });
const tsx = join(root, 'node_modules/tsx/dist/cli.mjs');

test.each([
  ['ES modules', ['app.js']],
  ['CommonJS', ['app.cjs']],
  ['node --import tsx', ['--import', 'tsx', 'app.ts']],
  ['tsx', [tsx, 'app.ts']],
  ['tsx in a CommonJS project', [tsx, 'common/app.ts']],
  ['flags of the whole process', ['--max-old-space-size=512', '--expose-gc', 'app.js']],
  ['--input-type', ['--max-old-space-size=512', '--input-type=module', '-e', FILES['app.js']]],
  ['--input-type and a loader', ['--import', 'tsx', '--input-type', 'module', '-e', FILES['app.ts']]],
])('scripts run on workers under %s', (_, args) => {
  expect(node(...args)).toMatchObject({ status: 0, stdout: '42\n', stderr: expect.not.stringContaining('Error') });
});

test('the types check, and catch mistakes', () => {
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', '--types', 'node'];
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  expect(node(tsc, ...flags, 'app.ts', 'imp.ts', 'mistakes.ts', 'common/app.ts')).toMatchObject({
    status: 0,
    stdout: '',
  });
});

test("faults hold only the script's own frames, and are the same on 0, 1 and 2 workers", () => {
  const lines = node('faults.js').stdout.trim().split('\n');
  expect(lines).toEqual([lines[0], lines[0], lines[0]]);
  const { faults } = JSON.parse(lines[0]);
  const linesOf = ({ stack }) => stack.map((frame) => Number(/faulty\.js:(\d+)/.exec(frame)?.[1]));
  expect(faults.filter(({ creature }) => creature).map(linesOf)).toEqual([[1, 7], [8], [], [], []]);
  expect(faults.find(({ creature }) => creature === 5).message).toContain('call stack');
  expect(linesOf(faults.find(({ what }) => what === 'condition'))).toEqual([1, 14]);
});
