import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { game } from '../../../../examples/zones/game.js';
import { BROWSERS, soon, useBrowser, WINDOWS } from '../../../support/browsers.ts';
import { freshDatabase } from '../../../support/postgres.ts';
import { proxyTo } from '../../../support/proxy.ts';
import { canStartRedis, privateRedis } from '../../../support/redis.ts';
import { freePort } from '../../../support/servers.ts';
import { query, storedPlayers, tempFolder } from '../../persistence/store/support.ts';
import { enter, until } from './client.ts';
import { canRun } from './realm.ts';

const ROOT = fileURLToPath(new URL('../../../../', import.meta.url));
const SECRET = 'sixteen letters or more';
const freshFile = () => join(tempFolder(), 'zones.db');

function start(port, flags) {
  const child = spawn(process.execPath, ['examples/zones/server.js', ...flags, '--port', String(port)], {
    cwd: ROOT,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(child, 'close');
  const end = (signal = 'SIGKILL') => (child.kill(signal), exited);
  onTestFinished(() => end().then(() => {}));
  const server = { address: `127.0.0.1:${port}`, port, child, exited, end, output: '' };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (server.output += text));
  return server;
}

async function serve(flags, port?) {
  const server = start(port ?? (await freePort()), flags);
  await until(() => server.output.includes('Play at') || server.child.exitCode !== null);
  expect(server.output).toContain('Play at');
  return server;
}

const serversOf = async ({ address }) => (await fetch(`http://${address}/servers`)).json();

test('a name is trimmed, and one with nothing to see is refused', () => {
  const keyOf = (name) => game.authenticate(undefined, { name, secret: SECRET });
  expect(['Ada ', ' Ada', 'Ada\u00a0'].map(keyOf)).toEqual(Array.from({ length: 3 }, () => keyOf('Ada')));
  expect(keyOf('Zoe\u0308  B')).toBe(keyOf('Zo\u00eb B'));
  for (const name of ['', ' ', '\u200b', '\u3164', 'a#b', 'a\u0007']) expect(keyOf(name)).toBeUndefined();
});

test.skipIf(!canStartRedis)(
  "the manual's cluster commands work, and the processes know each other after Redis restarts",
  async () => {
    const manual = readFileSync(join(ROOT, 'docs/colyseus.md'), 'utf8');
    const commands = Array.from(
      manual.matchAll(/^(?:npm run zones --|node examples\/zones\/server.js) (.*?)(?: &)?$/gm),
    );
    expect(commands).toHaveLength(2);
    const [redis, db] = [await privateRedis(), freshFile()];
    // But for the ports and the file, which are the test's own.
    const flagsOf = ([, flags]) => ['--db', db, ...flags.replace(/redis:\/\/\S+/, redis.url).split(' ')];
    const [a, b] = await Promise.all(commands.map((command) => serve(flagsOf(command))));
    const clients = [];
    for (const { address } of [a, b])
      clients.push(await enter([`ws://${address}`], 'meadow', '', { name: address.slice(-5), secret: SECRET }));
    expect(clients[0].room.roomId).toBe(clients[1].room.roomId);
    await redis.restart();
    const c = await serve(flagsOf(commands[0]));
    await b.end();
    await soon(() => serversOf(a)).toEqual([a.address, c.address]);
  },
);

test('a server that cannot start says why, with no stack trace', async () => {
  const nowhere = `127.0.0.1:${await freePort()}`;
  const cases = [
    [['--db', freshFile(), '--redis', `redis://${nowhere}`], 'Redis has not answered'],
    [['--db', `postgres://ada@${nowhere}/realm`], nowhere],
    [['--prot', '1'], '--prot'],
  ];
  const servers = await Promise.all(cases.map(async ([flags]) => start(await freePort(), flags)));
  for (const [i, server] of servers.entries()) {
    expect(await server.exited).toEqual([1, null]);
    expect(server.output).toContain(cases[i][1]);
    expect(server.output).not.toMatch(/^\s+at /m);
  }
});

describe.each(BROWSERS)('the zones example, in %s', (browser) => {
  const openPage = useBrowser(browser);

  async function visit({ address }, viewport = { width: 760, height: 400 }) {
    const { page, troubles } = await openPage(viewport);
    await page.goto(`http://${address}/`);
    const shows = (id, hasText) => page.locator(id, { hasText }).waitFor();
    async function play(name) {
      await page.fill('#name', name);
      await page.click('#door button');
    }
    async function walkUntil(key, id, text) {
      await page.keyboard.down(key);
      await shows(id, text);
      await page.keyboard.up(key);
    }
    return { page, troubles, shows, play, walkUntil };
  }

  test('on a phone, no panel covers another, and a player walks through the gate and strikes by touch', async () => {
    const db = freshFile();
    const server = await serve(['--db', db]);
    const { page, troubles, shows, play } = await visit(server, WINDOWS.phone);
    await play('<b>Wilhelmina</b');
    await shows('#level', 'Level 1');
    expect(await page.textContent('#who')).toBe('<b>Wilhelmina</b');
    const { width, height } = WINDOWS.phone;
    const boxes = await Promise.all(
      ['#sheet', '#place', '#line', '#strike'].map((id) => page.locator(id).boundingBox()),
    );
    const overlap = (a, b) =>
      a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
    expect(boxes.filter((box) => box.x < 0 || box.x + box.width > width || box.y + box.height > height)).toEqual([]);
    expect(await page.isVisible('#keys')).toBe(false);

    await page.mouse.move(width - 20, height / 2);
    await page.mouse.down();
    await shows('#zone', 'The Barrow');
    await page.mouse.up();
    // The page waits out a restart, in which she is put in a lair, strong enough for one blow to do.
    await server.end('SIGTERM');
    expect(JSON.parse((await query(db, 'select pets from player_places'))[0].pets)).toMatchObject([
      { template: 'Dog' },
    ]);
    await query(
      db,
      'update player_places set x = 31, y = 64, z = 21; update player_progress set level = 30, experience = 0',
    );
    await serve(['--db', db], server.port);
    await soon(async () => {
      // Playwright cannot touch a stock Firefox, where a click sends the same pointer events.
      await (browser === 'Firefox' ? page.click('#strike') : page.tap('#strike'));
      return [...(await storedPlayers(db)).values()][0][1];
    }).toBeGreaterThanOrEqual(120);
    await shows('#level', 'Level 30');
    expect(troubles).toEqual([]);
  });

  test.skipIf(!canRun)('play goes on, as the same character, in a process that started after the page', async () => {
    const db = await freshDatabase();
    const flags = ['--redis', (await privateRedis()).url, '--db', db];
    const first = await serve(flags);
    const { page, troubles, shows, play, walkUntil } = await visit(first);
    await play('Ada');
    await shows('#level', 'Level 1');
    await walkUntil('d', '#zone', 'The Barrow');
    const second = await serve(flags);
    await soon(() => serversOf(first)).toContain(second.address);
    await first.end();
    await shows('#server', second.address);
    expect(await page.textContent('#zone')).toBe('The Barrow');

    await page.goto(`http://${second.address}/`);
    await play('Ada ');
    await shows('#zone', 'The Barrow');
    expect((await storedPlayers(db)).size).toBe(1);
    expect(troubles).toEqual([]);
  });

  test.skipIf(!canRun)('the page says what is wrong, and recovers', async () => {
    const store = await proxyTo(await freshDatabase());
    const gone = await serve(['--db', store.url]);
    const { page, troubles, shows, play, walkUntil } = await visit(gone);
    await play(' ');
    expect(await page.isVisible('#hud #sheet')).toBe(false);
    await play('\u200b');
    await shows('#ending', 'does not accept');

    await gone.end();
    await play('Ada');
    await shows('#notice', 'Looking for the zone');
    const server = await serve(['--db', store.url], gone.port);
    await shows('#level', 'Level 1');

    server.child.kill('SIGSTOP');
    await shows('#notice', 'Looking for the zone');
    server.child.kill('SIGCONT');
    await shows('#notice', /^$|Hare Meadow/).catch(() => {});
    await soon(() => page.textContent('#notice')).toBe('');

    store.cut();
    await walkUntil('d', '#notice', /does not answer|Looking/);
    store.mend();
    await shows('#zone', 'The Barrow');
    expect(troubles).toEqual([]);
  });

  test('a line from a player who comes and goes between two frames does not stop the page', async () => {
    const server = await serve(['--db', freshFile()]);
    const { page, troubles, shows, play, walkUntil } = await visit(server);
    await play('Ada');
    await shows('#level', 'Level 1');
    // As in a tab that is in the background, but with the clock held too, so that the line is still to be drawn.
    await page.evaluate(() => {
      const request = requestAnimationFrame;
      const heldAt = performance.now();
      window.requestAnimationFrame = (frame) => {
        window.resume = () => ((window.requestAnimationFrame = request), frame(heldAt));
      };
    });
    await soon(() => page.evaluate('typeof resume')).toBe('function');
    const [bo, cy] = await Promise.all(
      ['Bo', 'Cy'].map((name) => enter([`ws://${server.address}`], 'meadow', '', { name, secret: SECRET })),
    );
    await bo.ask('say', 'Goodbye', 'said');
    await bo.room.leave();
    await until(() => cy.players.size === 1);
    await page.evaluate(() => window.resume());
    await walkUntil('d', '#zone', 'The Barrow');
    expect(troubles).toEqual([]);
  });
});
