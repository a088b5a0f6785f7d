import { OTHER_FLOOR, STATES, type Xz } from '../../../../queries/map/protocol.ts';
import type { Actor, PageState } from '../state.ts';
import { dotRadius } from './shapes.ts';

export interface Found {
  /** What a click selects: for a placed thing, the ground under it. */
  what: Actor | Xz;
  words: string;
}

const ELSEWHERE = ', on another floor';

/** What is nearest to a pixel, if near enough to be meant. A creature on its marker wins the click, and both are named. */
export function pick({ frame, camera, hiddenLayers }: PageState, left: number, top: number): Found | null {
  if (!frame) return null;
  const [x, z] = camera.toWorld(left, top);
  const fullReach = (dotRadius(camera) + 5) / camera.scale;
  let reach = fullReach;
  let place: Found | null = null;
  let found: Found | null = null;
  const isNearest = (atX: number, atZ: number): boolean => {
    const distance = Math.hypot(atX - x, atZ - z);
    if (distance > reach) return false;
    reach = distance;
    return true;
  };
  for (const { kind, name, note, at, radii } of frame.sources) {
    if (hiddenLayers.has(kind) || !isNearest(at[0], at[2])) continue;
    const lines = [name, `${kind === 'point' ? 'spawn point' : kind}: ${note}`, ...radii.map((each) => each.join(' '))];
    place = { what: [at[0], at[2]], words: lines.join('\n') };
  }
  reach = fullReach;
  for (let i = 0; i < frame.id.length; i++) {
    if (!isNearest(frame.origin[0] + frame.x[i], frame.origin[1] + frame.z[i])) continue;
    const state = STATES[frame.state[i] % OTHER_FLOOR] + (frame.state[i] >= OTHER_FLOOR ? ELSEWHERE : '');
    found = { what: frame.id[i], words: `${frame.templates[frame.template[i]]} #${frame.id[i]}\n${state}` };
  }
  for (const { key, at, alive, isOnShow } of hiddenLayers.has('player') ? [] : frame.players) {
    if (isNearest(...at))
      found = { what: key, words: `${key}\n${alive ? 'player' : 'dead player'}${isOnShow ? '' : ELSEWHERE}` };
  }
  return found && place ? { ...found, words: `${found.words}\n\n${place.words}` } : (found ?? place);
}
