import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { BROWSERS, soon, useBrowser } from '../support/browsers.ts';

const SERVER = fileURLToPath(new URL('../../examples/browser/server.js', import.meta.url));

async function serve() {
  const child = spawn(process.execPath, [SERVER, '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  const [output] = await Promise.race([once(child.stdout, 'data'), exited]);
  expect(String(output)).toMatch(/^Play at http:\/\/127\.0\.0\.1:/);
  return String(output).trim().split(' ').at(-1)!;
}

describe.each(BROWSERS)('in %s', (name) => {
  const openPage = useBrowser(name);

  test('a browser draws the feed, hunts and walks', async () => {
    const url = await serve();
    const { page, troubles } = await openPage({ width: 700, height: 800 });
    await page.goto(url);
    /** The pixels that have a deer's colour. */
    const deer = () =>
      page.evaluate<number[]>(`[...new Uint32Array(
      document.querySelector('canvas').getContext('2d').getImageData(0, 0, 640, 640).data.buffer
    )].flatMap((pixel, i) => (pixel === 0xff82b3d9 ? [i] : []))`);
    await soon(async () => (await deer()).length).toBeGreaterThan(200);
    const before = await deer();
    await soon(deer).not.toEqual(before);
    await page.keyboard.down('Space');
    await soon(() => page.innerText('#news')).toMatch(/You gain \d+ XP/);
    await page.keyboard.down('d');
    await soon(() => page.innerText('#status')).toMatch(/^\d\d+ creatures are near you, at [1-9]\d*, 0/);
    expect(troubles).toEqual([]);
  });
});

test('the server refuses the pages of other sites, and drops only the client that sends too much', async () => {
  const origin = await serve();
  const connect = (from: string) => new WebSocket(origin.replace('http', 'ws'), { origin: from });
  await expect(once(connect('http://other.invalid'), 'open')).rejects.toThrow('401');
  const [greedy, polite] = [connect(origin), connect(origin)];
  await Promise.all([once(greedy, 'open'), once(polite, 'open')]);
  greedy.send('w'.repeat(65));
  await once(greedy, 'close');
  expect((await once(polite, 'message'))[0][0]).toBe(0xf7);
  polite.close();
});
