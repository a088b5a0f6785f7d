/** Creatures and players, one by one. */
import { HALF_TURN } from '../../../../../shared/base/geometry.ts';
import { type Frame, OTHER_FLOOR, STATES } from '../../../../queries/map/protocol.ts';
import { INK, STATE_COLOURS } from '../colours.ts';
import { type Labels, Rank } from './labels.ts';
import { dotRadius, drawIcon, type Pen } from './shapes.ts';

/** With more creatures than this, each is a plain square, which is far quicker to draw. */
const MAX_DETAILED = 2000;
const MAX_NAMED = 60;
const NAME_SCALE = 9;
/** From the bottom up, so that a fight is never under a herd. */
const ORDER = (['dead', 'parked', 'asleep', 'idle', 'patrol', 'returning', 'fleeing', 'combat'] as const).map((name) =>
  STATES.indexOf(name),
);

export function drawCreatures(pen: Pen, frame: Frame, labels: Labels): void {
  const { context, camera } = pen;
  const { scale } = camera;
  const { x, z, state, aims } = frame;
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

  for (const code of [...ORDER.map((index) => index + OTHER_FLOOR), ...ORDER]) {
    const name = STATES[code % OTHER_FLOOR];
    const colour = STATE_COLOURS[name];
    context.globalAlpha = code < OTHER_FLOOR ? 1 : isDetailed ? 0.75 : 0.4;
    context.fillStyle = colour;
    // In a crowd, the idle make way for those that are doing something.
    const side = radius * (name === 'idle' ? 0.9 : 1.5);
    if (!isDetailed && name === 'idle') context.globalAlpha *= 0.8;
    for (let i = state.indexOf(code); i >= 0; i = state.indexOf(code, i + 1)) {
      const [left, top] = [originLeft + x[i] * scale, originTop + z[i] * scale];
      if (!isDetailed) {
        context.fillRect(left - side / 2, top - side / 2, side, side);
        continue;
      }
      if (name === 'dead') traceCross(context, left, top, radius * 0.7);
      else traceBody(context, left, top, radius, (frame.yaw[i] / HALF_TURN) * Math.PI);
      const isHollow = code >= OTHER_FLOOR || name === 'dead';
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

/** A drop, which points where the creature faces. */
function traceBody(context: CanvasRenderingContext2D, left: number, top: number, radius: number, yaw: number): void {
  const angle = Math.PI / 2 - yaw;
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

export function drawPlayers({ context, camera }: Pen, { players }: Frame, labels: Labels): void {
  const size = dotRadius(camera) + (players.length > MAX_NAMED ? 1.5 : 2);
  for (const { key, at, alive, isOnShow } of players) {
    const [left, top] = camera.toScreen(at);
    context.globalAlpha = alive && isOnShow ? 1 : 0.45;
    drawIcon(context, 'player', [left, top], size);
    if (players.length <= MAX_NAMED / 2) labels.add(key, left, top + size + 5, '#b8e6ff', Rank.player);
  }
  context.globalAlpha = 1;
}
