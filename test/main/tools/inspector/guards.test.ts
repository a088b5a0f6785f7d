import { Server } from 'node:http';
import { expect, test, vi } from 'vitest';
import { checkOptions } from '../../../../src/main/tools/inspector/options.ts';
import { pinoLog } from '../../../support/log.ts';
import { stage } from '../../../support/world.ts';
import { inspected, pathOf, send, WHOLE } from './support.ts';

const ROUTES = [
  ['GET', '/'],
  ['GET', pathOf('frame', WHOLE)],
  ['GET', pathOf('tile', { level: 0, x: 0, z: 0 })],
  ['GET', pathOf('ground', { x: 0, z: 0 })],
  ['GET', pathOf('find', { text: 'ada' })],
  ['POST', pathOf('control', { speed: 0.5 })],
];

/** The statuses that the routes give, each once. */
async function statuses(url: string, headers: Record<string, string>, routes = ROUTES) {
  const answers = await Promise.all(routes.map(([method, path]) => send(url, path, headers, method)));
  return [...new Set(answers.map(({ status }) => status))];
}

test('it listens on loopback, and any other address needs a token', async () => {
  const { world, url } = await inspected();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  for (const host of ['0.0.0.0', '::', '192.0.2.1', '127.0.0.1.test']) {
    expect(() => checkOptions({ host })).toThrow('options.host: needs a token');
  }
  await expect(world.inspect({ token: '' })).rejects.toThrow('options.token');
  await expect(world.inspect({ port: 70_000 })).rejects.toThrow('options.port');
});

test('a Host that is not loopback is refused on every route', async () => {
  const { url } = await inspected();
  for (const host of ['localhost', 'LOCALHOST:9000', '127.0.0.1:1', '[::1]:80']) {
    expect([host, await statuses(url, { host })]).toEqual([host, [200]]);
  }
  for (const host of ['other.test', 'localhost.other.test', '127.0.0.1.other.test', '192.0.2.1', 'a@localhost']) {
    expect([host, await statuses(url, { host })]).toEqual([host, [403]]);
  }
});

test('another origin is refused on every route, and changes nothing', async () => {
  const { url, frame } = await inspected();
  for (const origin of ['http://other.test', 'null', 'http://127.0.0.1:1', 'https://other.test']) {
    expect([origin, await statuses(url, { origin })]).toEqual([origin, [403]]);
  }
  for (const site of ['cross-site', 'same-site']) {
    expect(await statuses(url, { 'sec-fetch-site': site }, ROUTES.slice(1))).toEqual([403]);
  }
  expect((await send(url, pathOf('control', { speed: 0.5 }))).status).toBe(404);
  expect((await frame()).pace.speed).toBe(1);
  expect(await statuses(url, { origin: new URL(url).origin })).toEqual([200]);
});

test('with a token, every route needs it', async () => {
  const { url } = await inspected({}, { token: 'a&b+c' });
  expect(await statuses(url, {})).toEqual([401]);
  expect(await statuses(url, { authorization: 'Bearer a&b+' })).toEqual([401]);
  expect(await statuses(url, { authorization: 'Bearer a&b+c' })).toEqual([200]);
  expect(await statuses(url, { 'teeming-token': 'a&b+c', authorization: 'Basic cHJveHk=' })).toEqual([200]);
  expect((await send(url, `/${new URL(url).search}`)).status).toBe(200);
});

test('behind a TLS proxy every route works: by any name with a token, and without one if Host is loopback', async () => {
  const origin = 'https://realm.test';
  const guarded = await inspected({}, { token: 'key' });
  expect(await statuses(guarded.url, { origin, host: 'realm.test', 'teeming-token': 'key' })).toEqual([200]);
  expect(await statuses(guarded.url, { origin, 'teeming-token': 'key' })).toEqual([200]);
  expect(await statuses(guarded.url, { origin, host: 'realm.test' })).toEqual([401]);
  const { url } = await inspected();
  expect(await statuses(url, { origin, 'sec-fetch-site': 'same-origin' })).toEqual([200]);
  expect(await statuses(url, { origin, 'x-forwarded-host': 'realm.test' })).toEqual([200]);
});

test('a name that is rebound to loopback is refused, though the browser takes it for the same origin', async () => {
  const { url } = await inspected();
  const host = `other.test:${new URL(url).port}`;
  const headers = { host, origin: `http://${host}`, 'sec-fetch-site': 'same-origin', 'x-forwarded-host': 'localhost' };
  expect(await statuses(url, headers)).toEqual([403]);
});

test('the page is one document, which may load nothing else', async () => {
  const { url } = await inspected();
  const { text, headers } = await send(url, '/');
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'sha256-[^ ]+';/);
  expect(text).toContain('<script type="module">');
  expect(text.match(/https?:\/\/[^'"\s]+/g)).toEqual(['http://www.w3.org/2000/svg']);
  expect((await send(url, '/../package.json')).status).toBe(404);
});

test('a bad query is answered with the field at fault, and the world goes on', async () => {
  const { url, ask, control, run } = await inspected();
  await expect(ask('frame', { ...WHOLE, minX: 'west' })).rejects.toThrow(/^400 q\.minX/);
  await expect(ask('frame', { ...WHOLE, minX: 500 })).rejects.toThrow(/^400 .*min that is past its max/);
  await expect(ask('tile', { level: 99, x: 0, z: 0 })).rejects.toThrow(/^400 q\.level/);
  await expect(ask('ground', { x: 1e12, z: 0 })).rejects.toThrow(/^400 q\.x/);
  await expect(control({ speed: 0 })).rejects.toThrow(/^400 q\.speed/);
  expect((await send(url, '/frame?q=%7B')).status).toBe(400);
  await expect(run()).resolves.toEqual([]);
});

test('a port that is taken is named, and the failed inspector holds nothing back', async () => {
  const port = Number(new URL((await inspected()).url).port);
  const { world } = await stage();
  await expect(world.inspect({ port, paused: true })).rejects.toThrow(`port ${port}: the port is in use`);
  expect((await world.tick()).tick).toBe(1);
});

test('a connection that cannot be accepted is logged, and the inspector goes on', async () => {
  const listen = vi.spyOn(Server.prototype, 'listen');
  const { logger, of } = pinoLog();
  const { url } = await inspected({ logger });
  listen.mock.contexts[0].emit('error', new Error('accept EMFILE'));
  expect(of('inspector')).toMatchObject([{ level: 'warn', msg: expect.stringContaining('EMFILE') }]);
  expect((await send(url, '/')).status).toBe(200);
});

test('closing the world closes its inspector', async () => {
  const { world, inspector } = await inspected();
  const holders = () => [...world.internals.observers].filter((observer) => 'holdTick' in observer);
  expect(holders()).toHaveLength(1);
  await world.close();
  expect(holders()).toEqual([]);
  await inspector.close();
  await expect(world.inspect()).rejects.toThrow('The world is closed');
});
