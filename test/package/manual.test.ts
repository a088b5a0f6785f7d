/** Follows the tutorial and the recipes as a reader would, with the very code of the pages that were packed. */
import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { BROWSERS, soon, useBrowser } from '../support/browsers.ts';
import { brokenLinks, codeBlocks } from '../support/markdown.ts';
import { freePort } from '../support/servers.ts';
import { root, usePackedProject } from './packed.ts';

const { project, installed, link, node } = usePackedProject('wolves-');
const blocksOf = (page) => codeBlocks(readFileSync(join(root, 'docs', page), 'utf8'));
const [tutorial, recipes] = [blocksOf('tutorial.md'), blocksOf('recipes.md')];
const commandsOf = (blocks) =>
  blocks.filter(({ language }) => language === 'sh').flatMap(({ code }) => code.trim().split('\n'));

/** Each program that is followed by what it prints. */
const printing = (blocks) =>
  blocks.flatMap(({ name }, i) => (blocks[i + 1]?.language === 'text' ? [[name, blocks[i + 1].code]] : []));

/** An install links the checkout's copies. scripts/check-install.js does a real one. */
function shell(command: string) {
  if (!command.startsWith('npm install ')) return execSync(command, { cwd: project, encoding: 'utf8', stdio: 'pipe' });
  const { version } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  return link(
    ...command
      .split(' ')
      .slice(2)
      .filter((name) => name !== `../teeming-${version}.tgz`),
  );
}

/** Starts a server, and waits for its first words. */
async function serve(file: string) {
  const env = { ...process.env, PORT: String(await freePort()) };
  const child = spawn(process.execPath, [file], { cwd: project, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  const [said] = await Promise.race([once(child.stdout, 'data'), exited]);
  return { child, exited, said: String(said).trim(), url: `http://127.0.0.1:${env.PORT}` };
}

beforeAll(() => {
  for (const { name, code } of [...tutorial, ...recipes])
    if (name) writeFileSync(join(project, name), code, { flag: 'wx' });
  mkdirSync(join(project, 'node_modules/.bin'));
  symlinkSync(join(root, 'node_modules/.bin/esbuild'), join(project, 'node_modules/.bin/esbuild'));
  for (const command of commandsOf(tutorial)) if (command !== 'node server.js') shell(command);
});

test.each(printing([...tutorial, ...recipes]))('%s prints what the page says', (name, stdout) => {
  expect(node(name)).toMatchObject({ status: 0, stdout, stderr: '' });
});

describe.each(BROWSERS)('in %s', (name) => {
  const openPage = useBrowser(name);

  test("the tutorial's wolves are drawn, bite a player who walks to them, and are killed", async () => {
    const { said, url } = await serve('server.js');
    expect(said).toBe(`Play at ${url}`);
    const { page, troubles } = await openPage();
    await page.goto(url);
    /** The pixels that have a wolf's colour. */
    const wolves = () =>
      page.evaluate<number[]>(`[...new Uint32Array(
        document.querySelector('canvas').getContext('2d').getImageData(0, 0, 512, 512).data.buffer
      )].flatMap((pixel, i) => (pixel === 0xff4763ff ? [i] : []))`);
    await soon(async () => (await wolves()).length).toBeGreaterThan(200);
    expect(await page.innerText('#status')).toBe('Health 100, level 1');
    await page.evaluate(`window.told = [];
      new MutationObserver(() => told.push(news.textContent)).observe(news, { childList: true })`);
    // Again and again, since a player who dies must walk back.
    const walkToDen = () => page.click('canvas', { position: { x: 384, y: 128 } });
    await soon(() => walkToDen().then(() => page.evaluate('told'))).toEqual(
      expect.arrayContaining(['You are bitten for 10.', 'You gain 50 XP.']),
    );
    expect(troubles).toEqual([]);
  });
});

test('the monitored server logs through pino, is healthy, and serves metrics', async () => {
  shell(commandsOf(recipes).find((command) => command.includes('pino')));
  const { said, url } = await serve('monitored.js');
  expect(JSON.parse(said).msg).toBe('Listening');
  await soon(async () => (await fetch(`${url}/health`)).status).toBe(200);
  const text = await (await fetch(`${url}/metrics`)).text();
  expect(text).toMatch(/^teeming_tick_duration_count\{world="north".*\} [1-9]/m);
});

test('the server that shuts down keeps its XP through either signal', async () => {
  for (const [signal, experience] of [
    ['SIGTERM', 10],
    ['SIGINT', 20],
    ['SIGTERM', 30],
  ] as const) {
    const { child, exited, said } = await serve('shutdown.js');
    child.kill(signal);
    expect([said, await exited]).toEqual([`Ada has ${experience} XP`, [0, null]]);
  }
});

test('the bundled boss fights the same fight', () => {
  const printed = commandsOf(recipes)
    .filter((command) => command.includes('build'))
    .map(shell);
  expect(printed.at(-1)).toBe(new Map(printing(recipes)).get('boss.js'));
});

test('every link in the package leads to a file in the package, and to a heading in it', () => {
  const pages = readdirSync(installed, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.md'));
  expect(pages).toEqual(expect.arrayContaining(['README.md', 'CHANGELOG.md', join('docs', 'tutorial.md')]));
  expect(brokenLinks(installed, pages)).toEqual([]);
});
