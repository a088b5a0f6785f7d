import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { createMirror, type Mirror } from '../../../src/client.ts';
import { tell } from '../../main/threads/busy-world.ts';
import { diceOf } from '../../simulation/dice.ts';
import { stage } from '../../support/world.ts';

const CLEAR = /^The feed's message /;

/** The messages of one player in a busy world, without the empty ones. */
async function record() {
  const { worldOptions, sendInputs } = tell({
    seed: 'fuzz',
    reach: 20,
    origin: 0,
    creatures: 24,
    players: 2,
    ticks: 0,
  });
  const { world } = await stage({ ...(worldOptions as object), viewRadius: 32 });
  const messages: Uint8Array[] = [];
  for (let tick = 1; messages.length < 60; tick++) {
    sendInputs(world as never, tick);
    await world.tick();
    const message = world.feed('player 0');
    if (message?.length) messages.push(message);
  }
  return messages;
}

const placesOf = (mirror: Mirror) => [...mirror.creatures.keys()].map((id) => mirror.positionAt(id, mirror.tick));
const contents = (mirror: Mirror) =>
  JSON.stringify([mirror.tick, mirror.tickAt(0), [...mirror.creatures], placesOf(mirror)]);

function after(messages: Uint8Array[]) {
  const mirror = createMirror();
  for (const message of messages) mirror.apply(message, 0);
  return mirror;
}

test('a message that is cut anywhere, or runs on, throws and changes nothing', async () => {
  const mirror = createMirror();
  for (const message of await record()) {
    const before = contents(mirror);
    for (let end = 1; end < message.length; end++)
      expect(() => mirror.apply(message.subarray(0, end))).toThrow('is cut short');
    expect(() => mirror.apply(Uint8Array.of(...message, 0))).toThrow('after its end');
    expect(contents(mirror)).toBe(before);
    mirror.apply(message);
  }
});

test('a message that is foreign, of another version, lost or repeated throws and changes nothing', async () => {
  const messages = await record();
  const mirror = after(messages.slice(0, 5));
  const before = contents(mirror);
  expect(() => mirror.apply(new TextEncoder().encode('{"tick":1}'))).toThrow('is not from world.feed');
  expect(() => mirror.apply(messages[5].with(1, 9))).toThrow('is of version 9');
  expect(() => mirror.apply(messages[4])).toThrow('does not follow');
  expect(() => mirror.apply(messages[6])).toThrow('does not follow');
  expect(() => createMirror().apply(messages[1])).toThrow('does not follow');
  for (const wrong of [new ArrayBuffer(4), 'text', null, new Float64Array(4)])
    expect(() => mirror.apply(wrong as never)).toThrow('must be a Uint8Array');
  expect(mirror.apply(new Uint8Array(0))).toEqual([]);
  expect(contents(mirror)).toBe(before);
});

test('a damaged message either throws and changes nothing, or leaves a well-formed mirror', async () => {
  const messages = await record();
  const { between, several, pick } = diceOf('damage');
  const noise = () => several(0, 12, () => pick([0, 1, 128, 255, between(0, 255)]));
  const refusals: { message: string; isUnchanged: boolean }[] = [];
  for (let round = 0; round < 75; round++) {
    const next = between(0, messages.length - 1);
    let mirror = after(messages.slice(0, next));
    const before = contents(mirror);
    for (let i = 0; i < 20; i++) {
      const bytes = [...messages[next]];
      bytes.splice(between(0, bytes.length - 1), between(0, 3), ...noise().slice(0, pick([1, 3, 12])));
      let events;
      try {
        events = mirror.apply(Uint8Array.from(bytes), 0);
      } catch (error) {
        refusals.push({ message: (error as Error).message, isUnchanged: contents(mirror) === before });
        continue;
      }
      expect(placesOf(mirror).flat().every(Number.isFinite)).toBe(true);
      for (const { template, state, health } of mirror.creatures.values())
        expect([typeof template, typeof state, Number.isSafeInteger(health)]).toEqual(['string', 'string', true]);
      for (const { spell, player } of events) expect([typeof spell, typeof player]).not.toContain('number');
      mirror = after(messages.slice(0, next));
    }
  }
  expect(refusals.filter(({ message, isUnchanged }) => !CLEAR.test(message) || !isUnchanged)).toEqual([]);
  expect(refusals.length).toBeGreaterThan(1000);
});

test('teeming/client bundles for a browser, with no dependencies, to under 5 kB gzipped', async () => {
  const { outputFiles, metafile } = await build({
    stdin: { contents: "export * from 'teeming/client';", resolveDir: import.meta.dirname },
    absWorkingDir: fileURLToPath(new URL('../../../', import.meta.url)),
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'browser',
    metafile: true,
    write: false,
  });
  const ours = /^(<stdin>|dist\/(client\.js|shared\/(client|wire)\/))/;
  expect(Object.keys(metafile.inputs).filter((input) => !ours.test(input))).toEqual([]);
  expect(outputFiles[0].text).toContain('createMirror');
  expect(gzipSync(outputFiles[0].text).length).toBeLessThan(5000);
});

test('a level that needs the most XP that the options allow reaches a client exactly', async () => {
  const { world, step } = await stage({ viewRadius: 32, levels: [10, Number.MAX_SAFE_INTEGER] });
  await step({ type: 'join', player: 'ada', at: [0, 64, 0] });
  const mirror = after([world.feed('ada')]);
  await step({ type: 'grantExperience', player: 'ada', amount: 10 });
  expect(mirror.apply(world.feed('ada')).at(-1)).toMatchObject({ type: 'levelUp', required: Number.MAX_SAFE_INTEGER });
});
