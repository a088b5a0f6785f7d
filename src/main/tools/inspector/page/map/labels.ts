import { INK } from '../colours.ts';
import type { Pen } from './shapes.ts';

const MAX_LETTERS = 28;
const MAX_DRAWN = 80;
const HEIGHT = 13;

/** Which label gives way where two would overlap: the later one. */
export const Rank = { selection: 0, place: 1, player: 2, creature: 3 } as const;

/** Gathers the names on the map, and draws those that there is room for. */
export class Labels {
  private readonly all: { text: string; left: number; top: number; colour: string; rank: number }[] = [];

  /** `top` is the top of the text, and `left` its middle. */
  add(text: string, left: number, top: number, colour: string, rank: number): void {
    this.all.push({
      text: text.length > MAX_LETTERS ? `${text.slice(0, MAX_LETTERS)}…` : text,
      left,
      top,
      colour,
      rank,
    });
  }

  draw({ context, camera }: Pen): void {
    const drawn: { left: number; top: number; half: number }[] = [];
    Object.assign(context, { textAlign: 'center', textBaseline: 'top', lineJoin: 'round', lineWidth: 3 });
    context.strokeStyle = `${INK}c0`;
    for (const { text, left, top, colour } of this.all.sort((a, b) => a.rank - b.rank)) {
      if (left < 0 || left > camera.width || top < 0 || top > camera.height) continue;
      const half = context.measureText(text).width / 2 + 2;
      const isHidden = drawn.some(
        (other) => Math.abs(other.top - top) < HEIGHT && Math.abs(other.left - left) < half + other.half,
      );
      if (isHidden) continue;
      context.fillStyle = colour;
      context.strokeText(text, left, top);
      context.fillText(text, left, top);
      if (drawn.push({ left, top, half }) === MAX_DRAWN) return;
    }
  }
}
