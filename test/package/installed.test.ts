import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { root, usePackedProject } from './packed.ts';

const { project, link, node } = usePackedProject('teeming app é ');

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
  'zones.js': `import { defineZones } from 'teeming/colyseus'; console.log(typeof defineZones);`,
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
  link('tsx', '@types/node', '@colyseus/core');
  mkdirSync(join(project, 'common'));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(project, name), text);
});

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

describe('in an esbuild bundle', () => {
  function runBundle(entry, options, outfile = `bundle.${options.format === 'esm' ? 'mjs' : 'cjs'}`) {
    const defaults = { bundle: true, platform: 'node', absWorkingDir: project, logLevel: 'error' } as const;
    buildSync({ ...defaults, entryPoints: [entry], outfile, ...options });
    return node(outfile);
  }

  test.each([
    ['the defaults', 'app.js', {}],
    ['a host that uses require', 'app.cjs', {}],
    ['minified ES modules', 'app.js', { format: 'esm', minify: true }],
    ['an external teeming', 'app.js', { external: ['teeming'] }],
  ])('scripts run on workers with %s', (_, entry, options) => {
    expect(runBundle(entry, options)).toMatchObject({ status: 0, stdout: '42\n' });
  });

  test('a bundle that is moved away from the package says what it lacks', () => {
    const elsewhere = mkdtempSync(join(tmpdir(), 'teeming-bundle-'));
    onTestFinished(() => rmSync(elsewhere, { recursive: true }));
    const { stderr } = runBundle('app.js', {}, join(elsewhere, 'app.cjs'));
    expect(stderr).toMatch(/^Error: .*Install it beside the bundle/m);
  });

  test.each([
    ['conditions of its own', 'app.js', { conditions: ['custom'] }],
    ['conditions of its own, as ES modules', 'app.js', { conditions: ['custom'], format: 'esm' }],
    ['teeming/colyseus', 'zones.js', { external: ['@colyseus/*'] }],
  ])('a bundle that copies the package in, through %s, says what to do', (_, entry, options) => {
    expect(runBundle(entry, options).stderr).toMatch(/^Error: .*--packages=external/m);
  });
});
