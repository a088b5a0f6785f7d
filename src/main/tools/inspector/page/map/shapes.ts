/** The marks that the map and its legend share. */
import type { SourceKind } from '../../../../queries/map/protocol.ts';
import type { Camera } from '../camera.ts';
import { INK, PLACE_COLOURS, STATE_COLOURS } from '../colours.ts';
import type { Hideable } from '../state.ts';

export interface Pen {
  context: CanvasRenderingContext2D;
  camera: Camera;
  hidden: ReadonlySet<Hideable>;
}

const TURN = Math.PI * 2;

/** Of a creature's dot, in pixels. */
export const dotRadius = ({ scale }: Camera): number => Math.max(1, Math.min(1.9 * Math.sqrt(scale), 14));

export function circle(context: CanvasRenderingContext2D, left: number, top: number, radius: number): void {
  context.beginPath();
  context.arc(left, top, radius, 0, TURN);
}

/** Outlines in a square from -1 to 1. */
const ICONS: Record<SourceKind | 'player', Path2D> = {
  player: new Path2D('M0-1.15 1.15 0 0 1.15-1.15 0Z'),
  point: new Path2D('M-.25-.9h.5v.65h.65v.5h-.65v.65h-.5v-.65h-.65v-.5h.65Z'),
  marker: new Path2D('M-.7 1v-2l1.7.6-1.3.6v.8Z'),
  beacon: new Path2D('M0-1 1 .8h-2Z'),
  suppressor: new Path2D('M0-1 .85-.7v.7Q.8.7 0 1.05-.8.7-.85 0v-.7Z'),
};

/** Each icon at each size that it has been drawn at. Copying one is far quicker than stroking it again. */
const sprites = new Map<string, HTMLCanvasElement>();

export function drawIcon(
  context: CanvasRenderingContext2D,
  kind: SourceKind | 'player',
  [left, top]: number[],
  size: number,
): void {
  const ratio = devicePixelRatio;
  const rounded = Math.round(size * 2) / 2;
  const key = `${kind} ${rounded} ${ratio}`;
  if (!sprites.has(key)) sprites.set(key, paintSprite(kind, rounded));
  const sprite = sprites.get(key)!;
  const corner = (middle: number): number => Math.round(middle * ratio - sprite.width / 2) / ratio;
  context.drawImage(sprite, corner(left), corner(top), sprite.width / ratio, sprite.width / ratio);
}

function paintSprite(kind: SourceKind | 'player', size: number): HTMLCanvasElement {
  const half = Math.ceil((size * 1.15 + 2) * devicePixelRatio);
  const sprite = Object.assign(document.createElement('canvas'), { width: 2 * half, height: 2 * half });
  const context = sprite.getContext('2d')!;
  context.translate(half, half);
  context.scale(size * devicePixelRatio, size * devicePixelRatio);
  context.lineJoin = 'round';
  context.lineWidth = Math.min(3, size / 2) / size;
  context.strokeStyle = INK;
  context.stroke(ICONS[kind]);
  context.fillStyle = kind === 'player' ? STATE_COLOURS.player : PLACE_COLOURS[kind];
  context.fill(ICONS[kind]);
  if (kind === 'player' && size > 4) {
    context.lineWidth = 1.2 / size;
    context.strokeStyle = '#fff';
    context.stroke(ICONS[kind]);
  }
  return sprite;
}

/** A ring of a radius in blocks. Dashes are left out of a huge one, where they would take long to lay. */
export function drawRing(
  { context, camera }: Pen,
  [left, top]: number[],
  blocks: number,
  colour: string,
  dash: number[] = [],
): void {
  const radius = blocks * camera.scale;
  circle(context, left, top, radius);
  context.setLineDash(radius < 2000 ? dash : []);
  context.strokeStyle = colour;
  context.stroke();
  context.setLineDash([]);
}
