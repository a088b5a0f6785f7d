/** Creatures and players, one by one. */
import { HALF_TURN } from '../../../../../shared/base/geometry.ts';
import { type Frame, Mark, MAX_DETAILED, STATES } from '../../../../queries/map/protocol.ts';
import { INK, LEG, STATE_COLOURS } from '../colours.ts';
import { drawMarks } from './effects.ts';
import { type Labels, Rank } from './labels.ts';
import { dotRadius, drawIcon, type Pen } from './shapes.ts';

const MAX_NAMED = 60;
const NAME_SCALE = 9;
/** From the bottom up, so that a fight is never under a herd. */
const ORDER = (['dead', 'parked', 'asleep', 'idle', 'patrol', 'returning', 'fleeing', 'combat'] as const).map((name) =>
  STATES.indexOf(name),
);

/** Each state on other floors, and then each on this one. */
const PASSES = [Mark.otherFloor, 0].flatMap((floor) => ORDER.map((code) => [code, floor]));

export function drawCreatures(pen: Pen, frame: Frame, labels: Labels): void {
  const { context, camera } = pen;
  const { scale } = camera;
  const { x, z, state, marks, aims } = frame;
  const [originLeft, originTop] = camera.toScreen(frame.origin);
  const radius = dotRadius(camera);
  const isDetailed = x.length <= MAX_DETAILED && radius > (x.length > MAX_NAMED * 5 ? 3 : 2);

  context.beginPath();
  for (let i = 0; i < aims.length; i += 4) {
    context.moveTo(originLeft + aims[i] * scale, originTop + aims[i + 1] * scale);
    context.lineTo(originLeft + aims[i + 2] * scale, originTop + aims[i + 3] * scale);
  }
  context.lineWidth = 1;
  context.strokeStyle = `${STATE_COLOURS.combat}90`;
  context.stroke();

  if (isDetailed && !pen.hidden.has('legs')) drawLegs(pen, frame);

  for (const [code, isElsewhere] of PASSES) {
    const name = STATES[code];
    const colour = STATE_COLOURS[name];
    context.globalAlpha = !isElsewhere ? 1 : isDetailed ? 0.75 : 0.4;
    context.fillStyle = colour;
    // In a crowd, the idle make way for those that are doing something.
    const side = radius * (name === 'idle' ? 0.9 : 1.5);
    if (!isDetailed && name === 'idle') context.globalAlpha *= 0.8;
    for (let i = state.indexOf(code); i >= 0; i = state.indexOf(code, i + 1)) {
      if ((marks[i] & Mark.otherFloor) !== isElsewhere) continue;
      const left = originLeft + x[i] * scale;
      const top = originTop + z[i] * scale;
      if (!isDetailed) {
        context.fillRect(left - side / 2, top - side / 2, side, side);
        continue;
      }
      const angle = Math.PI / 2 - (frame.yaw[i] / HALF_TURN) * Math.PI;
      if (name !== 'dead') drawMarks(pen, marks[i], left, top, radius, angle);
      if (name === 'dead') traceCross(context, left, top, radius * 0.7);
      else traceBody(context, left, top, radius, angle);
      const isHollow = isElsewhere !== 0 || name === 'dead';
      context.lineWidth = name === 'dead' ? 2 : isHollow ? 1.2 : 2.5;
      context.strokeStyle = isHollow ? colour : INK;
      context.stroke();
      if (!isHollow) context.fill();
      if (name !== 'dead' && frame.health[i] < 255) drawHealth(pen, left, top - radius - 7, frame.health[i] / 255);
      if (name !== 'dead' && scale >= NAME_SCALE && x.length <= MAX_NAMED) {
        labels.add(frame.templates[frame.template[i]], left, top + radius + 5, '#dfe8e0', Rank.creature);
      }
    }
  }
  context.globalAlpha = 1;
}

/** What is left of each creature's leg, with a dot where it will next think. */
function drawLegs({ context, camera }: Pen, { origin, x, z, legX, legZ, marks }: Frame): void {
  const { scale } = camera;
  const [originLeft, originTop] = camera.toScreen(origin);
  context.beginPath();
  for (let i = 0; i < x.length; i++) {
    if ((legX[i] === 0 && legZ[i] === 0) || marks[i] & Mark.otherFloor) continue;
    const left = originLeft + (x[i] + legX[i]) * scale;
    const top = originTop + (z[i] + legZ[i]) * scale;
    context.moveTo(originLeft + x[i] * scale, originTop + z[i] * scale);
    context.lineTo(left, top);
    context.rect(left - 1, top - 1, 2, 2);
  }
  context.strokeStyle = `${LEG}80`;
  context.stroke();
}

/** A drop, which points where the creature faces. */
function traceBody(context: CanvasRenderingContext2D, left: number, top: number, radius: number, angle: number): void {
  context.beginPath();
  context.arc(left, top, radius * 0.85, angle + 0.95, angle - 0.95);
  context.lineTo(left + Math.cos(angle) * radius * 1.45, top + Math.sin(angle) * radius * 1.45);
  context.closePath();
}

function traceCross(context: CanvasRenderingContext2D, left: number, top: number, arm: number): void {
  context.beginPath();
  for (const side of [-arm, arm]) {
    context.moveTo(left - arm, top - side);
    context.lineTo(left + arm, top + side);
  }
}

function drawHealth({ context, camera }: Pen, left: number, top: number, share: number): void {
  const width = dotRadius(camera) * 2 + 8;
  context.save();
  context.fillStyle = INK;
  context.fillRect(left - width / 2 - 1, top - 1, width + 2, 4);
  context.restore();
  context.fillRect(left - width / 2, top, width * share, 2);
}

export function drawPlayers(pen: Pen, { players }: Frame, labels: Labels): void {
  const { context, camera } = pen;
  const size = dotRadius(camera) + (players.length > MAX_NAMED ? 1.5 : 2);
  for (const { key, at, alive, marks } of players) {
    const [left, top] = camera.toScreen(at);
    context.globalAlpha = alive && !(marks & Mark.otherFloor) ? 1 : 0.45;
    drawMarks(pen, marks & (Mark.harmed | Mark.helped), left, top, size * 0.8, 0);
    drawIcon(context, 'player', [left, top], size);
    if (players.length <= MAX_NAMED / 2) labels.add(key, left, top + size + 5, '#b8e6ff', Rank.player);
  }
  context.globalAlpha = 1;
}
