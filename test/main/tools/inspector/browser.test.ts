import { describe, expect, test } from 'vitest';
import { Session } from '../../../../src/main/tools/inspector/session.ts';
import { BROWSERS, soon } from '../../../support/browsers.ts';
import { freePort } from '../../../support/servers.ts';
import { stage } from '../../../support/world.ts';
import { useInspectorPage } from './browser.ts';
import { GLADE, herd, inspected, served, YARD } from './support.ts';

const IDLE = [0xb5, 0xf0, 0xa5, 255];
const isBlue = ([red, green, blue]: number[]) => blue > green && green > red && blue > 80;
const isGreen = ([red, green, blue]: number[]) => green > red && green > blue;

describe.each(BROWSERS)('in %s', (name) => {
  const visit = useInspectorPage(name);

  test('the map draws the world, and pans and zooms', async () => {
    const { url, run } = await inspected(GLADE, { token: 'a&b' });
    await run();
    const {
      page,
      centre: [left, top],
      colour,
      text,
      view,
      troubles,
    } = await visit(`${url}#0.5,0.5,4`);
    await soon(() => colour('map')).toEqual(IDLE);
    await soon(() => colour('map', -120, 120)).toSatisfy(isBlue);
    await soon(() => colour('map', 60, 60)).toSatisfy(isGreen);

    await page.mouse.move(left, top);
    await page.mouse.down();
    await page.mouse.move(left + 120, top - 120, { steps: 3 });
    await page.mouse.up();
    await soon(view).toEqual([-29.5, 30.5, 4]);
    await soon(() => colour('map')).toSatisfy(isBlue);
    expect(await page.isVisible('#help')).toBe(true);

    // The pointer is still on the ox, and zooming keeps it there.
    await page.mouse.wheel(0, -400);
    await soon(() => view()[2]).toBeGreaterThan(10);
    await soon(() => colour('map', 120, -120)).toEqual(IDLE);
    await page.mouse.move(left + 121, top - 120);
    await soon(() => text('#tip')).toBe('Ox #1\nidle\n\nstall\nspawn point: 1 Ox\nradius 0');

    await page.getByRole('button', { name: 'Idle' }).click();
    await soon(() => colour('map', 120, -120)).not.toEqual(IDLE);
    await page.keyboard.press('0');
    await soon(() => view().slice(0, 2)).toEqual([0, 0]);
    expect(troubles).toEqual([]);
  });

  test('a click tells of a creature, or of the ground', async () => {
    const { url, run, step } = await inspected(GLADE);
    await step({ type: 'join', player: 'ada', at: [20, 64, 0] });
    const {
      page,
      centre: [left, top],
      colour,
      text,
      troubles,
    } = await visit(`${url}#0.5,0.5,4`);
    await soon(() => colour('map')).toEqual(IDLE);
    await page.mouse.click(left, top);
    await soon(() => text('#details')).toMatch(/Ox #1[^]*idle[^]*200 \/ 200[^]*point stall/);
    await step({ type: 'hit', creature: 1, by: 'ada', damage: 30 });
    await run(5);
    await soon(() => text('#details')).toMatch(
      /combat[^]*170 \/ 200\s+Target\s+ada[^]*blocks to[^]*THREAT\s+ada\s+30\s+TIMERS\s+Leg ends/,
    );
    await page.locator('#details .link').first().click();
    await soon(() => text('#details')).toMatch(/^ada[^]*Level\s+1/);

    await page.mouse.click(left + 160, top + 160);
    await soon(() => text('#rules')).toContain('The environment is Meadow, the rule allows Cave');
    await page.locator('.floors').getByText('50').click();
    await soon(() => text('#details')).toMatch(/Environment\s+Cave/);
    await page.keyboard.press('Escape');
    await page.waitForSelector('#help');
    expect(troubles).toEqual([]);
  });

  test('pause, step and speed rule the world, and the charts and feed follow it', async () => {
    const { world } = await stage({ ...GLADE, tickRate: 20 });
    const { url } = await served(new Session(world, { paused: true, keepsTime: true }));
    world.start();
    const { page, colour, text, troubles } = await visit(url);
    expect([await text('#tick'), await text('#pause')]).toEqual(['0', 'Play']);
    await page.click('#step');
    await soon(() => text('#feed')).toContain('Ox #1 spawned from stall');
    await page.keyboard.press('.');
    await soon(() => text('#tick')).toBe('2');
    expect(world.stats().ticks).toBe(2);

    await page.getByRole('button', { name: '4×', exact: true }).click();
    await soon(() => text('#speeds [aria-pressed=true]')).toBe('4×');
    await page.keyboard.press('Space');
    await soon(() => world.stats().ticks).toBeGreaterThan(20);
    await soon(() => text('#pause')).toBe('Pause');
    await page.click('#pause');
    await soon(() => text('#pause')).toBe('Play');
    await soon(async () => (await text('#rate')) + (await text('#tick'))).toSatisfy(
      (shown) => shown === `paused${world.stats().ticks}`,
    );

    await soon(() => colour('population', 0, 20)).toSatisfy(isGreen);
    await soon(() => text('#population-key')).toBe('idle 1');
    expect(await text('#phases-key')).toMatch(/intake [\d.]+\s+think [\d.]+\s+commit [\d.]+\s+publish [\d.]+/);
    await page.getByTitle('Ox #1 spawned').click();
    await soon(() => text('#details')).toContain('Ox #1');
    await page.getByRole('button', { name: 'spawns' }).click();
    expect(await text('#feed')).toBe('');
    expect(troubles).toEqual([]);
  });

  test('a crowd is shown as density, and as creatures once it is near', async () => {
    const { url, run } = await inspected(herd(30_000));
    await run(10);
    const { page, colour, text } = await visit(`${url}#0,0,1.5`);
    await page.waitForSelector('#density');
    await soon(() => colour('map', 80, 20)).toSatisfy(isGreen);
    expect(await colour('map', -80, 20)).not.toSatisfy(isGreen);
    await page.fill('#find-text', '#77');
    await page.keyboard.press('Enter');
    await soon(() => text('#details')).toContain('Ox #77');
    await page.keyboard.press('+');
    await page.waitForSelector('#density', { state: 'hidden' });
  });

  test('a mesh is drawn storey by storey', async () => {
    const { url, run } = await inspected(YARD);
    await run();
    const { page, centre, colour, text, find, troubles } = await visit(`${url}#17,14,12`);
    await soon(() => colour('map', 0, 36)).toSatisfy(isBlue);
    await soon(() => colour('map', 84, 36)).toSatisfy(isGreen);
    await page.mouse.move(centre[0], centre[1] + 36);
    await soon(() => text('#cursor')).toContain('floor 4 · Deck · Snow');
    await find('2');
    await soon(() => colour('map', 0, 36)).toSatisfy(isGreen);
    await page.keyboard.press('Escape');
    await page.mouse.click(...centre);
    await soon(() => text('#details h3')).toBe('Ox #2');
    expect(troubles).toEqual([]);
  });

  test('names from content and players are shown as text', async () => {
    const markup = (kind: string) => `"'></script><img id=${kind} src=x onerror=alert(1)>`;
    const [template, player, rule, point, environment, seed] = ['t', 'p', 'r', 's', 'e', 'w'].map(markup);
    const { url, step } = await inspected({
      seed,
      terrain: { min: [-32, -32], max: [32, 32], environment },
      worldSpawns: { perChunk: 0 },
      templates: { [template]: { roamRadius: 0 } },
      rules: { world: { [rule]: { Environments: ['Cave'], NPCs: [{ Id: template }] } } },
      spawnPoints: [{ name: point, template, at: [0.5, 64, 0.5], radius: 0 }],
    });
    const {
      page,
      centre: [left, top],
      text,
      troubles,
    } = await visit(`${url}#0.5,0.5,8`);
    await step({ type: 'join', player, at: [20, 64, 0] });
    await step({ type: 'hit', creature: 1, by: player, damage: 1 });
    await soon(() => text('#feed')).toContain(`${template} #1 hit by ${player}`);
    await page.mouse.click(left, top);
    await soon(() => text('#tip')).toContain(template);
    await soon(() => text('#details')).toSatisfy((shown) =>
      [template, point, player].every((name) => shown.includes(name)),
    );
    await page.locator('#details .link').first().click();
    await soon(() => text('#details h3')).toBe(player);
    await page.mouse.click(left - 100, top);
    await soon(() => text('#rules')).toContain(rule);
    await soon(async () => [await text('#details'), await text('#cursor')]).toEqual(
      Array(2).fill(expect.stringContaining(environment)),
    );
    expect(await page.title()).toContain(seed);
    expect(await page.locator('img').count()).toBe(0);
    expect(troubles).toEqual([]);
  });

  test('the page says when the world has gone, and takes up the next one on that port', async () => {
    const port = await freePort();
    const { url, world } = await inspected({ seed: 'first' }, { port });
    const { page, text } = await visit(url);
    await world.close();
    await soon(() => text('#notice')).toContain('not answering');
    await inspected({ seed: 'second' }, { port });
    await soon(() => page.title().catch(() => '')).toContain('second');
    await page.waitForSelector('#notice', { state: 'hidden' });
    expect(await text('#tick')).toBe('0');
  });
});
