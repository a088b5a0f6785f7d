import { type BrowserName, useBrowser, type WINDOWS } from '../../../support/browsers.ts';

/** Gives a function that opens the inspector's page, and waits for its first frame. */
export function useInspectorPage(name: BrowserName) {
  const openPage = useBrowser(name);
  return async (url: string, window?: typeof WINDOWS.phone) => visit(await openPage(window), url);
}

async function visit({ page, troubles }: Awaited<ReturnType<ReturnType<typeof useBrowser>>>, url: string) {
  page.on('console', (message) => message.type() === 'error' && troubles.push(message.text()));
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
  const view = () => new URL(page.url()).hash.slice(1).split('&')[0].split(',').map(Number);

  async function find(words: string) {
    await page.fill('#find-text', words);
    await page.keyboard.press('Enter');
  }

  return { page, find, troubles, centre, colour, text, view };
}
