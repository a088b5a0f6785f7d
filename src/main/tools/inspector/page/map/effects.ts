/** Effects, lingering spells, and the marks of being off the ground. Creatures and players share them. */
import { Mark, type SpellArea } from '../../../../queries/map/protocol.ts';
import { EFFECT_COLOURS, INK, RIPPLE } from '../colours.ts';
import { type Labels, Rank } from './labels.ts';
import { circle, drawRing, type Pen } from './shapes.ts';

const MAX_NAMED = 24;
/** A wing on each side of a body that faces right and has a radius of 1. */
const WINGS = new Path2D('M.4 0-.2-2.1-1.1-2.3-.6 0-1.1 2.3-.2 2.1Z');

export function drawAreas(pen: Pen, areas: SpellArea[], labels: Labels): void {
  const { context, camera } = pen;
  context.lineWidth = 1.25;
  for (const { spell, at, radius, heals, marks } of areas) {
    const colour = EFFECT_COLOURS[heals ? 'helped' : 'harmed'];
    const [left, top] = camera.toScreen(at);
    const isElsewhere = (marks & Mark.otherFloor) !== 0;
    drawRing(pen, [left, top], radius, isElsewhere ? `${colour}60` : colour, [2, 3]);
    if (isElsewhere) continue;
    context.fillStyle = `${colour}30`;
    context.fill();
    if (areas.length <= MAX_NAMED) labels.add(spell, left, top + radius * camera.scale + 2, colour, Rank.place);
  }
}

/** Goes under a body. `angle` is where that faces, on the screen. It leaves the context as it was. */
export function drawMarks(
  { context, hidden }: Pen,
  marks: number,
  left: number,
  top: number,
  radius: number,
  angle: number,
): void {
  if ((marks & ~Mark.otherFloor) === 0) return;
  context.save();
  context.translate(left, top);
  context.lineWidth = 1.5;
  let ring = radius * 1.45 + 1;
  for (const kind of hidden.has('effects') ? [] : (['harmed', 'helped'] as const)) {
    if (!(marks & Mark[kind])) continue;
    circle(context, 0, 0, (ring += 2));
    context.strokeStyle = EFFECT_COLOURS[kind];
    context.stroke();
  }
  context.rotate(angle);
  if (marks & Mark.swimming) {
    context.strokeStyle = RIPPLE;
    for (const size of [1.5, 2.2]) {
      context.beginPath();
      context.arc(0, 0, radius * size, Math.PI - 0.7, Math.PI + 0.7);
      context.stroke();
    }
  }
  if (marks & Mark.flying) {
    context.scale(radius, radius);
    Object.assign(context, { lineWidth: 2 / radius, strokeStyle: INK, lineJoin: 'round' }).stroke(WINGS);
    context.fill(WINGS);
  }
  context.restore();
}
