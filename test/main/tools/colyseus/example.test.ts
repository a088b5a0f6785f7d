import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { freshDatabase, hasPostgres } from '../../../support/postgres.ts';
import { canStartRedis, privateRedis } from '../../../support/redis.ts';
import { folderOf, freePort } from '../../../support/servers.ts';
import { query, storedPlayers, tempFolder } from '../../persistence/store/support.ts';
import { until } from './client.ts';

const SERVER = fileURLToPath(new URL('../../../../examples/zones/server.js', import.meta.url));
const executablePath = process.env.CHROMIUM_PATH ?? join(folderOf('chromium') ?? '', 'chromium');

async function serve(port, ...flags) {
  const child = spawn(process.execPath, [SERVER, '--port', String(port), ...flags], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  await until(() => output.includes('Play at') || child.exitCode !== null);
  expect(output).toContain('Play at');
  return { address: `127.0.0.1:${port}`, port, child };
}

async function play({ address }, name) {
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 640, height: 400 } });
  page.setDefaultTimeout(90_000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => new URL(request.url()).hostname === '127.0.0.1' || faults.push(request.url()));
  await page.goto(`http://${address}/`);
  await page.fill('#name', name);
  await page.click('button');
  const shows = (id, hasText) => page.locator(id, { hasText }).waitFor();
  await shows('#level', 'Level 1');
  async function walkTo(key, title) {
    await page.keyboard.down(key);
    await shows('#zone', title);
    await page.keyboard.up(key);
  }
  return { page, faults, shows, walkTo };
}

describe.skipIf(!existsSync(executablePath) && !process.env.CI)('the zones example, in Chromium', () => {
  test('one process with no Redis: a player walks through the gate, and hunts', async () => {
    const db = join(tempFolder(), 'zones.db');
    const server = await serve(await freePort(), '--db', db);
    const { page, faults, shows, walkTo } = await play(server, '<b>Ada</b>');
    expect(await page.textContent('#who')).toBe('<b>Ada</b>');
    await walkTo('d', 'The Barrow');
    // The page waits out a restart, in which she is put in a lair, strong enough for one blow to do.
    server.child.kill('SIGTERM');
    await once(server.child, 'exit');
    await query(db, 'update player_places set x = 31, y = 64, z = 21; update player_progress set level = 30');
    await serve(server.port, '--db', db);
    await shows('#level', 'Level 30');
    await page.keyboard.down('Space');
    await shows('#experience-text', /^[1-9]\d+ \//);
    await until(async () => [...(await storedPlayers(db)).values()][0][1] >= 120);
    expect(faults).toEqual([]);
  });

  test.skipIf(!hasPostgres || !canStartRedis)('two processes: play goes on when the one in use is killed', async () => {
    const flags = ['--redis', (await privateRedis()).url, '--db', await freshDatabase()];
    const servers = await Promise.all([0, 1].map(async () => serve(await freePort(), ...flags)));
    const { page, faults, shows, walkTo } = await play(servers[0], 'Ada');
    await walkTo('d', 'The Barrow');
    const servedBy = await page.textContent('#server');
    const [victim, survivor] = servedBy.endsWith(servers[0].address) ? servers : servers.toReversed();
    victim.child.kill('SIGKILL');
    await shows('#server', survivor.address);
    expect(await page.textContent('#zone')).toBe('The Barrow');
    await walkTo('a', 'Hare Meadow');
    expect(faults).toEqual([]);
  });
});
