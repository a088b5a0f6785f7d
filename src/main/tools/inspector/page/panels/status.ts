/** What the user must know to trust the picture. */
import type { Notice } from '../../../../queries/map/protocol.ts';
import { byId, el, show } from '../dom.ts';

/** How long the word of something that was refused stays. */
const FLASH_MS = 5000;

let shown = '[]';
let flashed = { text: '', until: 0 };

/** With `isLost`, all that the page shows is from before it lost the world, and is dimmed. */
export function showStatus(text: string | null, isLost: boolean): void {
  show('notice', text ?? (performance.now() < flashed.until ? flashed.text : null));
  document.body.classList.toggle('lost', isLost);
}

export function flash(text: string): void {
  flashed = { text, until: performance.now() + FLASH_MS };
  show('notice', text);
}

export function endFlash(): void {
  flashed.until = 0;
}

/** They are built only when they change, so one that the user has folded stays so. */
export function showNotices(notices: Notice[]): void {
  const json = JSON.stringify(notices);
  if (json === shown) return;
  shown = json;
  const boxes = notices.map(({ level, title, lines }) => {
    if (lines.length === 0) return el(`p.${level}`, {}, title);
    const open: Record<string, string> = level === 'note' ? {} : { open: '' };
    return el(`details.${level}`, open, el('summary', {}, title), ...lines.map((line) => el('code', {}, line)));
  });
  byId('notices').replaceChildren(...boxes);
}
