import { type Actor, Mark, STATES, type Xz } from '../../../../queries/map/protocol.ts';
import type { PageState } from '../state.ts';
import { dotRadius } from './shapes.ts';

export interface Found {
  /** What a click selects: for a placed thing, the ground under it, which `cut` shows if the map does not. */
  what: Actor | Xz;
  cut?: number;
  words: string;
}

const MARK_WORDS = [
  [Mark.flying, 'in the air'],
  [Mark.swimming, 'swimming'],
  [Mark.harmed, 'under a harmful effect'],
  [Mark.helped, 'under a helpful effect'],
  [Mark.otherFloor, 'on another floor'],
] as const;

const withMarks = (words: string, marks: number): string =>
  [words, ...MARK_WORDS.flatMap(([mark, each]) => (marks & mark ? [each] : []))].join(', ');

/** What is nearest to a pixel, if near enough to be meant. Another floor answers only where this one has nothing. */
export function pick(page: PageState, left: number, top: number): Found | null {
  const at = page.camera.toWorld(left, top);
  return pickOn(page, at, 0) ?? pickOn(page, at, Mark.otherFloor);
}

/** A creature on its marker wins the click, and both are named. */
function pickOn({ frame, camera, hidden }: PageState, [x, z]: Xz, floor: number): Found | null {
  if (!frame) return null;
  const fullReach = ((dotRadius(camera) + 5) / camera.scale) ** 2;
  let reach = fullReach;
  let place: Found | null = null;
  let found: Found | null = null;
  const isNearest = (atX: number, atZ: number, marks: number): boolean => {
    const squared = (atX - x) ** 2 + (atZ - z) ** 2;
    if (squared > reach || (marks & Mark.otherFloor) !== floor) return false;
    reach = squared;
    return true;
  };
  for (const { kind, name, note, at, radii, elsewhere } of frame.sources) {
    const marks = elsewhere === undefined ? 0 : Mark.otherFloor;
    if (hidden.has(kind) || !isNearest(at[0], at[2], marks)) continue;
    const what = withMarks(`${kind === 'point' ? 'spawn point' : kind}: ${note}`, marks);
    const words = [name, what, ...radii.map((each) => each.join(' '))].join('\n');
    place = { what: [at[0], at[2]], cut: elsewhere, words };
  }
  reach = fullReach;
  for (let i = 0; i < frame.id.length; i++) {
    if (!isNearest(frame.origin[0] + frame.x[i], frame.origin[1] + frame.z[i], frame.marks[i])) continue;
    const state = withMarks(STATES[frame.state[i]], frame.marks[i]);
    found = { what: frame.id[i], words: `${frame.templates[frame.template[i]]} #${frame.id[i]}\n${state}` };
  }
  for (const { key, at, alive, marks } of hidden.has('player') ? [] : frame.players) {
    if (isNearest(...at, marks))
      found = { what: key, words: `${key}\n${withMarks(alive ? 'player' : 'dead player', marks)}` };
  }
  return found && place ? { ...found, words: `${found.words}\n\n${place.words}` } : (found ?? place);
}
