/** A mesh's jumps, ladders and doors. */
import type { MapLink } from '../../../../queries/map/protocol.ts';
import { LINK_COLOURS } from '../colours.ts';
import { type Labels, Rank } from './labels.ts';
import { circle, type Pen } from './shapes.ts';

const MAX_NAMED = 24;

export function drawLinks({ context, camera }: Pen, links: MapLink[], labels: Labels): void {
  context.save();
  for (const { name, kind, ends, bothWays, isOpen, isOnShow } of links) {
    const [from, to] = ends.map((end) => camera.toScreen(end));
    const [left, top] = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
    const colour = (context.strokeStyle = context.fillStyle = LINK_COLOURS[isOpen ? 'open' : 'shut']);
    const bend = kind === 'jump' ? 0.3 : 0;
    context.globalAlpha = isOnShow ? 1 : 0.35;
    context.lineWidth = kind === 'door' ? 4 : 1.5;
    context.setLineDash(kind === 'ladder' || (kind === 'door' && isOpen) ? [3, 3] : []);
    context.beginPath();
    context.moveTo(...from);
    context.quadraticCurveTo(left + (to[1] - from[1]) * bend, top - (to[0] - from[0]) * bend, ...to);
    context.stroke();
    // A dot is an end at which one arrives.
    for (const end of kind === 'door' ? [] : bothWays ? [from, to] : [to]) {
      circle(context, ...end, 3);
      context.fill();
    }
    const words = `${name ?? kind}${isOpen ? '' : ' (shut)'}`;
    if (isOnShow && links.length <= MAX_NAMED) labels.add(words, left, top + 8, colour, Rank.place);
  }
  context.restore();
}
