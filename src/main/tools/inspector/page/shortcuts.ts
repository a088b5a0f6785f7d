/** The keyboard, and the box that finds a creature, a player or a place. */
import { byId } from './dom.ts';
import type { Header } from './panels/header.ts';
import type { PageState } from './state.ts';

const PAN_PIXELS = 80;
const ZOOM_FACTOR = 1.6;

export function bindShortcuts(page: PageState, header: Header): void {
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
    ' ': () => header.togglePause(),
    '.': () => header.step(),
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
    if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLInputElement) return;
    if (key === ' ' && target instanceof HTMLButtonElement) return;
    const action = keys[key.toLowerCase()];
    if (action) event.preventDefault();
    action?.();
  });
  // Otherwise Space would press the button that was last clicked. One reached by Tab keeps the focus.
  addEventListener('click', ({ detail }) => {
    if (detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
  });

  const box = byId<HTMLInputElement>('find-text');
  byId('find').onsubmit = (event) => {
    event.preventDefault();
    if (box.value.trim() !== '') find(page, box.value.trim());
    box.blur();
  };
}

function find(page: PageState, text: string): void {
  const numbers = text.split(/[\s,]+/).map(Number);
  if (/^#0*[1-9]\d{0,14}$/.test(text)) page.select(Number(text.slice(1)), true);
  else if ((numbers.length === 2 || numbers.length === 3) && numbers.every(Number.isFinite)) {
    page.reveal([numbers[0], numbers.at(-1)!]);
    page.select([page.camera.x, page.camera.z]);
  } else page.select(text, true);
}
