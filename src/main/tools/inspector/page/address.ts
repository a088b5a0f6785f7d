/** Keeps all that the user has chosen in the page's address, so that a reload or a link gives the same picture. */
import { STATES, SURFACE, TOPICS } from '../../../queries/map/protocol.ts';
import { LAYERS, type PageState } from './state.ts';

/** Browsers limit how often a page may change its address, so what is dragged is written no more often than this. */
const WRITE_MS = 400;

const numbersOf = (text: string | null | undefined): number[] =>
  (text ?? '').split(',').map((part) => (part === '' ? NaN : Number(part)));
const areFinite = (numbers: number[], count: number): boolean =>
  numbers.length === count && numbers.every(Number.isFinite);

export function bindAddress(page: PageState): void {
  let choices = '';
  const write = (): void => {
    choices = choicesOf(page);
    const { x, z, scale, isPlaced } = page.camera;
    const view = isPlaced ? [x.toFixed(2), z.toFixed(2), scale.toPrecision(4)].map(Number).join(',') : '';
    const hash = `#${view}${page.cut === SURFACE ? '' : `&cut=${page.cut}`}${choices && `&${choices}`}`;
    if (hash !== (location.hash || '#')) history.replaceState(null, '', hash);
  };
  const read = (url: string): void => {
    readAddress(page, new URL(url).hash.slice(1));
    page.changed();
  };
  read(location.href);
  // By the time of the event, a write may have put the old address back.
  addEventListener('hashchange', ({ newURL }) => read(newURL));
  page.onChange(() => choicesOf(page) !== choices && write());
  for (const type of ['change', 'click']) addEventListener(type, write);
  setInterval(write, WRITE_MS);
}

function choicesOf({ actor, ground, hidden, isFollowing, onlyOwnEvents, ruleFilter }: PageState): string {
  const fields = new URLSearchParams();
  if (actor !== null) fields.set(typeof actor === 'number' ? 'creature' : 'player', String(actor));
  if (ground) fields.set('ground', ground.join(','));
  if (isFollowing) fields.set('follow', '1');
  if (onlyOwnEvents) fields.set('events', 'selection');
  if (ruleFilter !== '') fields.set('rule', ruleFilter);
  if (hidden.size > 0) fields.set('hide', [...hidden].join(' '));
  return fields.toString();
}

/** It takes `x,z,scale&name=value&…`, and passes over whatever it cannot use. */
function readAddress(page: PageState, text: string): void {
  const fields = new URLSearchParams(text);
  const view = numbersOf(text.split('&')[0]);
  if (areFinite(view, 3)) page.camera.moveTo([view[0], view[1]], view[2]);
  const [[cut], [id], ground] = ['cut', 'creature', 'ground'].map((name) => numbersOf(fields.get(name)));
  page.cut = Math.abs(cut) <= SURFACE ? cut : SURFACE;
  page.actor = Number.isSafeInteger(id) && id > 0 ? id : fields.get('player');
  page.ground = page.actor === null && areFinite(ground, 2) ? [ground[0], ground[1]] : null;
  page.isFollowing = page.actor !== null && fields.has('follow');
  page.onlyOwnEvents = fields.has('events');
  page.ruleFilter = fields.get('rule') ?? '';
  const hidden = fields.get('hide')?.split(' ') ?? [];
  page.hidden.clear();
  for (const name of [...LAYERS, ...STATES, ...TOPICS]) if (hidden.includes(name)) page.hidden.add(name);
}
