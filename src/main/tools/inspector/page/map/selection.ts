/** The chosen creature's path, target and ranges, or the chosen column. */
import type { Details, Xz } from '../../../../queries/map/protocol.ts';
import { INK, LEG, STATE_COLOURS } from '../colours.ts';
import type { PageState } from '../state.ts';
import { type Labels, Rank } from './labels.ts';
import { circle, dotRadius, drawRing, type Pen } from './shapes.ts';

export function drawSelection(pen: Pen, { details, ground }: PageState, labels: Labels): void {
  pen.context.lineJoin = 'round';
  if (details) drawActor(pen, details, labels);
  if (ground) drawColumn(pen, ground);
}

/** On a dark edge, so that it shows on any ground. */
function strokeBoldly(context: CanvasRenderingContext2D, colour: string): void {
  Object.assign(context, { lineWidth: 4, strokeStyle: `${INK}90` }).stroke();
  Object.assign(context, { lineWidth: 1.75, strokeStyle: colour }).stroke();
}

function drawActor(pen: Pen, { at, title, leg, path, target, rings }: Details, labels: Labels): void {
  const { context, camera } = pen;
  const [left, top] = camera.toScreen([at[0], at[2]]);
  const radius = dotRadius(camera) * 1.45 + 8;
  labels.add(title, left, top - radius - 17, '#fff', Rank.selection);
  context.lineWidth = 1;
  for (const ring of rings) {
    const centre = camera.toScreen(ring.at);
    const pixels = ring.radius * camera.scale;
    drawRing(pen, centre, ring.radius, '#ffffff80', [6, 4]);
    if (pixels > 30) labels.add(ring.name, centre[0], centre[1] - pixels - 14, '#ffffffc0', Rank.place);
  }
  const trace = (points: Xz[]): void => {
    context.beginPath();
    context.moveTo(left, top);
    for (const point of points) context.lineTo(...camera.toScreen(point));
  };
  if (target) {
    trace([target.at]);
    strokeBoldly(context, STATE_COLOURS.combat);
  }
  if (leg && !pen.hidden.has('legs')) {
    context.beginPath();
    for (const end of leg) context.lineTo(...camera.toScreen(end));
    Object.assign(context, { lineWidth: 7, lineCap: 'round', strokeStyle: `${LEG}50` }).stroke();
  }
  trace(path);
  strokeBoldly(context, '#fff');
  context.fillStyle = '#fff';
  for (const corner of path) {
    circle(context, ...camera.toScreen(corner), 2.5);
    context.fill();
  }
  circle(context, left, top, radius);
  strokeBoldly(context, '#fff');
}

function drawColumn({ context, camera }: Pen, [x, z]: Xz): void {
  const [left, top] = camera.toScreen([Math.floor(x) + 0.5, Math.floor(z) + 0.5]);
  const half = Math.max(4, camera.scale / 2);
  context.beginPath();
  context.rect(left - half, top - half, half * 2, half * 2);
  for (const [right, down] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ]) {
    context.moveTo(left + right * half, top + down * half);
    context.lineTo(left + right * (half + 7), top + down * (half + 7));
  }
  strokeBoldly(context, '#fff');
}
