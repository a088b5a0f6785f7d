/** What an operator relies on the page for: that it tells the truth, keeps its place, and can be worked anywhere. */
import { once } from 'node:events';
import { createServer, request, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { noticeOf } from '../../../../src/main/tools/inspector/notices.ts';
import { Session } from '../../../../src/main/tools/inspector/session.ts';
import { BROWSERS, soon, WINDOWS } from '../../../support/browsers.ts';
import { stage } from '../../../support/world.ts';
import { useInspectorPage } from './browser.ts';
import { openRecording, recordFault } from './recorded.ts';
import { COVEN, GLADE, hitAll, inspected, PACK, served } from './support.ts';

async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/** It names the server as Host, as nginx does, and can stop answering as a frozen server would. */
async function proxyTo(target: string) {
  const { host, port } = new URL(target);
  let thawed = Promise.resolve();
  const url = await listen((incoming, outgoing) => {
    const { url: path, method } = incoming;
    const pass = () =>
      request({ host: '127.0.0.1', port, path, method, headers: { ...incoming.headers, host } }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
      )
        .on('error', () => outgoing.writeHead(502).end('<h1>Bad Gateway</h1>'))
        .end();
    void thawed.then(pass);
  });
  function freeze() {
    let thaw = () => {};
    thawed = new Promise((resolve) => (thaw = resolve));
    return thaw;
  }
  return { url, freeze };
}

/** The controls that are not wholly in the window or are covered, and the words that are cut off. */
const OUT_OF_SIGHT = (selector: string) => `[...document.querySelectorAll('${selector}')].filter((element) => {
  const { left, top, right, bottom, width } = element.getBoundingClientRect();
  if (width === 0) return false;
  const isCovered = !element.contains(document.elementFromPoint((left + right) / 2, bottom - 2));
  const isCut = element.tagName !== 'INPUT' && element.scrollWidth > element.clientWidth + 1;
  return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || isCovered || isCut;
}).map((element) => element.id || element.textContent)`;

describe.each(BROWSERS)('in %s', (name) => {
  const visit = useInspectorPage(name);

  test('through a proxy the controls work, and a world that stops, freezes or goes is shown as stopped', async () => {
    const { world, url } = await inspected(GLADE);
    const proxy = await proxyTo(url);
    const loop = world.start();
    const { page, text } = await visit(proxy.url);
    await page.click('#pause');
    await soon(() => text('#rate')).toBe('paused');
    await page.click('#pause');
    await soon(() => text('#rate')).toMatch(/^\d/);

    const thaw = proxy.freeze();
    await soon(() => text('#rate')).toBe('stopped');
    await soon(() => text('#notice')).toContain('not answering');
    thaw();
    await soon(() => text('#rate')).toMatch(/^\d/);
    await loop.stop();
    await soon(() => text('#status')).toMatch(/^The world has not ticked for \d+ s$/);
    expect(await text('#rate')).toBe('stopped');
    await world.close();
    await soon(() => text('#status')).toBe('The world is not answering; trying again');
  });

  test("another site's page can neither read nor control it", async () => {
    const { url, frame } = await inspected(GLADE);
    const site = await listen((_, response) => response.setHeader('content-type', 'text/html').end('<p>Another site'));
    const { page } = await visit(url);
    await page.goto(site);
    const pause = JSON.stringify(`${url}control?q={"paused":true}`);
    const outcomes = await page.evaluate(`Promise.allSettled([
      fetch('${url}'),
      fetch('${url}find?q={"text":"den"}'),
      fetch(${pause}, { method: 'POST', headers: { 'x-forwarded-host': location.host } }),
      fetch(${pause}, { method: 'POST' }),
    ]).then((all) => all.map(({ status }) => status))`);
    expect(outcomes).toEqual(Array(4).fill('rejected'));
    await page.evaluate(`fetch(${pause}, { method: 'POST', mode: 'no-cors' }).catch(() => {})`);
    await page.evaluate(
      `document.body.appendChild(Object.assign(document.createElement('form'), { method: 'post', action: ${pause} })).submit()`,
    );
    await soon(() => page.content().catch(() => '')).toContain('another origin are refused');
    expect((await frame()).pace.paused).toBe(false);
  });

  test('the feed lists all that happens to one wolf of twenty, and only that when asked', async () => {
    const { url, step } = await inspected(PACK);
    await step({ type: 'join', player: 'ada', at: [60, 64, 0] });
    const { page, text, find } = await visit(url);
    await find('wolf #20');
    await soon(() => text('#details h3')).toBe('Wolf #20');
    await step(...hitAll(30));
    await step(...hitAll(70));
    await soon(() => text('#feed')).toMatch(/Wolf #20 killed by ada[^]*Wolf #1 killed[^]*Wolf #20 hit by ada for 30/);
    await page.click('#own-events');
    expect(new Set((await text('#feed')).match(/#\d+/g))).toEqual(new Set(['#20']));
  });

  test('picking, finding and following keep to the floor, and a reload keeps the picture', async () => {
    const { url, step } = await inspected(GLADE);
    await step();
    await step(
      { type: 'spawn', template: 'Ox', at: [40.5, 50, 40.5] },
      { type: 'spawn', template: 'Ox', at: [40.5, 64, 40.5] },
    );
    const { page, centre, text, find, troubles } = await visit(`${url}#40.5,40.5,8&cut=52`);
    await page.mouse.click(...centre);
    await soon(() => text('#details h3')).toBe('Ox #2');
    await find('3');
    await soon(() => text('#cut-text')).toBe('surface');
    await find('45, 50, 45');
    await soon(() => text('#details')).toMatch(/Environment\s+Cave/);
    await find('3');
    await soon(() => text('#details h3')).toBe('Ox #3');
    await page.keyboard.press('f');
    await step({ type: 'setCreature', creature: 3, at: [35.5, 50, 35.5] });
    await soon(() => text('#cut-text')).toBe('y 52');

    for (const row of ['Beacons', 'Asleep', 'spawns']) await page.getByRole('button', { name: row }).click();
    const picture = async () => [
      await text('#details'),
      await text('#cut-text'),
      await page.locator('[aria-pressed=false]').allTextContents(),
    ];
    const before = await picture();
    await page.reload();
    await soon(picture).toEqual(before);
    expect(troubles).toEqual([]);
  });

  test('the charts leave a gap where no page was watching', async () => {
    const { url, run, frame } = await inspected(GLADE);
    const now = performance.now();
    /** With the clock stopped, no sample seems dear, so none is left out. */
    async function runAt(time: number, ticks: number) {
      const clock = vi.spyOn(performance, 'now').mockReturnValue(time);
      await run(ticks);
      clock.mockRestore();
    }
    await frame();
    await runAt(now, 100);
    await runAt(now + 300_000, 200);
    await frame();
    await runAt(now, 100);
    const { page, colour, text } = await visit(url);
    const { width } = (await page.locator('#population').boundingBox())!;
    await soon(async () => (await colour('population', 45 - width / 2, 10))[3]).toBeGreaterThan(0);
    expect((await colour('population', 17, 10))[3]).toBe(0);
    await page.hover('#population');
    await soon(() => text('#population-text')).toBe('not measured');
  });

  test('Space works twice in quick succession, and while the slider has the focus', async () => {
    const { url, frame } = await inspected(GLADE, { paused: true });
    const proxy = await proxyTo(url);
    const { page, text } = await visit(proxy.url);
    const sent: string[] = [];
    page.on('request', (each) => each.method() === 'POST' && sent.push(new URL(each.url()).searchParams.get('q')!));
    await page.focus('#cut');
    const thaw = proxy.freeze();
    for (let i = 0; i < 3; i++) await page.keyboard.press('Space');
    thaw();
    await soon(() => sent.length).toBe(3);
    expect(sent).toEqual(['{"paused":false}', '{"paused":true}', '{"paused":false}']);
    await soon(async () => [(await frame()).pace.paused, await text('#pause')]).toEqual([false, 'Pause']);
  });

  test('effects and lingering spells are drawn and listed, under a notice that lasts', async () => {
    const { world, step, until } = await stage(COVEN);
    await step({ type: 'join', player: 'ada', at: [8, 64, 0] });
    await step({ type: 'effect', player: 'ada', effect: 'hex', by: 1 });
    await until('areaStarted');
    const session = new Session(world, { paused: true, keepsTime: false });
    session.notices = () => [noticeOf('error', 'Not reloaded', ['Herd.json:3:1: <b>is broken</b>'])];
    const { page, text, colour } = await visit(`${(await served(session)).url}#8,0,20&player=ada`);
    await soon(() => text('#details')).toMatch(/EFFECTS\s+hex by\s+#1/);
    expect(await text('#notices')).toMatch(/^Not reloaded\s+Herd.json:3:1: <b>is broken<\/b>$/);
    const isPurple = ([red, green, blue]: number[]) => red > green && blue > green;
    await soon(() => colour('map', 25, -35)).toSatisfy(isPurple);
    await page.getByRole('button', { name: 'Effects' }).click();
    await soon(() => colour('map', 25, -35)).not.toSatisfy(isPurple);
  });

  test.each(['laptop', 'phone'] as const)(
    'on a %s, a recording is stepped through with every control in sight',
    async (size) => {
      const { url } = await openRecording((await recordFault()).path);
      const { page, text, troubles } = await visit(`${url}#&creature=1`, WINDOWS[size]);
      const press = (selector: string) =>
        size === 'phone' && name === 'Chromium' ? page.tap(selector) : page.click(selector);
      await press('#next-fault');
      await soon(() => text('#feed')).toContain('cracked');
      expect(await text('#tick')).toBe('31');
      const controls =
        size === 'laptop' ? 'button:not(#feed *), input, dt' : ':is(header, search, main) :is(button, input, dt)';
      expect(await page.evaluate(OUT_OF_SIGHT(controls))).toEqual([]);
      expect(await page.evaluate('document.documentElement.scrollWidth <= innerWidth')).toBe(true);

      await press('#back');
      await soon(() => text('#tick')).toBe('30');
      expect(await text('#feed')).toBe('');
      await page.fill('#seek-tick', '60');
      await page.keyboard.press('Enter');
      await soon(() => text('#notices')).toContain('The recording ends after tick 60');
      expect(troubles).toEqual([]);
    },
  );
});
