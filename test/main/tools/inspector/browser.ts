import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';

const folders = (process.env.PATH ?? '').split(delimiter);
const executablePath =
  process.env.CHROMIUM_PATH ??
  folders.flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name))).find(existsSync);

export const hasNoBrowser = !executablePath && !process.env.CI;

let launching: Promise<Browser> | undefined;
afterAll(async () => (await launching)?.close());

export const soon = <Value>(read: () => Value) => expect.poll(read, { timeout: 60_000 });

/** Opens the page. `troubles` gathers its errors, and any request that is not to the inspector. */
export async function visit(url: string) {
  if (!executablePath) throw new Error('Chromium is not on PATH: install it, or set CHROMIUM_PATH');
  launching ??= chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  const page = await (await launching).newPage({ viewport: { width: 1200, height: 760 } });
  onTestFinished(() => page.close());
  const troubles: string[] = [];
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (message) => message.type() === 'error' && troubles.push(message.text()));
  page.on('request', (request) => request.url().startsWith(new URL(url).origin) || troubles.push(request.url()));
  page.setDefaultTimeout(60_000);
  await page.goto(url);
  await page.waitForSelector('#notice', { state: 'hidden' });
  const box = (await page.locator('#map').boundingBox())!;
  const centre = [box.x + box.width / 2, box.y + box.height / 2] as const;

  /** The colour of a canvas, at some pixels from its middle. */
  const colour = (id: string, right = 0, down = 0) =>
    page.evaluate<number[]>(`(({ width, height }, context) =>
      [...context.getImageData(width / 2 + ${right}, height / 2 + ${down}, 1, 1).data]
    )(document.getElementById('${id}'), document.getElementById('${id}').getContext('2d'))`);
  const text = (selector: string) => page.locator(selector).innerText();
  /** The map's x, z and scale, as the address has them. */
  const view = () => new URL(page.url()).hash.slice(1).split(',').map(Number);

  return { page, troubles, centre, colour, text, view };
}
