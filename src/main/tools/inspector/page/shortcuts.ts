/** The keyboard, and the box that finds a creature, a player or a place. */
import { fetchMatch } from './api.ts';
import { byId } from './dom.ts';
import type { Controls } from './panels/controls.ts';
import { endFlash, flash } from './panels/status.ts';
import type { PageState } from './state.ts';

const PAN_PIXELS = 80;
const ZOOM_FACTOR = 1.6;
const PRESSABLE = 'button, summary';

export function bindShortcuts(page: PageState, controls: Controls): void {
  const zoom = (factor: number) => (): void => {
    page.camera.zoom(factor);
    page.changed();
  };
  const pan = (right: number, down: number) => (): void => {
    page.camera.pan(right * PAN_PIXELS, down * PAN_PIXELS);
    page.isFollowing = false;
    page.changed();
  };
  const keys: Partial<Record<string, () => void>> = {
    ' ': () => controls.togglePause(),
    '.': () => controls.step(),
    ',': () => controls.seek('back'),
    '/': () => byId('find-text').focus(),
    '+': zoom(ZOOM_FACTOR),
    '=': zoom(ZOOM_FACTOR),
    '-': zoom(1 / ZOOM_FACTOR),
    '0': () => page.fit(),
    f: () => page.toggleFollowing(),
    escape: () => page.select(null),
    arrowleft: pan(1, 0),
    arrowright: pan(-1, 0),
    arrowup: pan(0, 1),
    arrowdown: pan(0, -1),
  };
  byId('zoom-in').onclick = zoom(ZOOM_FACTOR);
  byId('zoom-out').onclick = zoom(1 / ZOOM_FACTOR);
  byId('fit').onclick = () => page.fit();

  addEventListener('keydown', (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || isOwnKey(target as HTMLElement, key)) return;
    const action = keys[key.toLowerCase()];
    if (action) event.preventDefault();
    if (!(key === ' ' && event.repeat)) action?.();
  });
  // Otherwise Space would press the button that was last clicked. One reached by Tab keeps the focus.
  addEventListener('click', ({ detail }) => {
    const focused = document.activeElement as HTMLElement | null;
    if (detail > 0 && focused?.matches(PRESSABLE)) focused.blur();
  });

  const box = byId<HTMLInputElement>('find-text');
  byId('find').onsubmit = (event) => {
    event.preventDefault();
    if (box.value.trim() !== '') void find(page, box.value.trim());
    box.blur();
  };
}

/** Whether the element that has the focus has its own use for a key. */
function isOwnKey(target: HTMLElement, key: string): boolean {
  if (target.matches('input[type=range]')) return key.startsWith('Arrow');
  return target.matches('input') || (key === ' ' && target.matches(PRESSABLE));
}

async function find(page: PageState, text: string): Promise<void> {
  const match = await fetchMatch(text).catch((error: Error) => error);
  if (match instanceof Error) return flash(match.message);
  if (!match) return flash(`No creature, player, place or placed thing is called “${text}”`);
  endFlash();
  if ('actor' in match) return page.select(match.actor, true);
  page.cut = match.cut ?? page.cut;
  page.reveal(match.place);
  page.select(match.place);
}
