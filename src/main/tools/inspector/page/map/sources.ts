/** Spawn points, markers, beacons and suppressors, with their radii. */
import type { MapSource } from '../../../../queries/map/protocol.ts';
import { PLACE_COLOURS } from '../colours.ts';
import { type Labels, Rank } from './labels.ts';
import { dotRadius, drawIcon, drawRing, type Pen } from './shapes.ts';

/** With more than this in view, they lose their names and outer rings, which would bury the creatures. */
const MAX_DETAILED = 24;
/** Those on another floor. */
const FAINT = 0.45;
const MIN_RING_PIXELS = 4;

export function drawSources(pen: Pen, sources: MapSource[], labels: Labels): void {
  const { context, camera } = pen;
  const size = Math.min(9, dotRadius(camera) + 2.5);
  const isDetailed = sources.filter(({ area }) => !area).length <= MAX_DETAILED;
  context.lineWidth = 1;
  for (const { kind, at, radii, area, elsewhere } of sources) {
    context.globalAlpha = elsewhere === undefined ? 1 : FAINT;
    const colour = PLACE_COLOURS[kind];
    const centre = camera.toScreen([at[0], at[2]]);
    radii.forEach(([, blocks], i) => {
      if (blocks * camera.scale < MIN_RING_PIXELS) return;
      if (i > 0 && isDetailed) drawRing(pen, centre, blocks, `${colour}60`, [3, 5]);
      if (i > 0) return;
      drawRing(pen, centre, blocks, colour + (isDetailed ? 'b0' : '70'));
      context.fillStyle = colour + (kind === 'suppressor' ? '1a' : '10');
      context.fill();
    });
    if (!area) continue;
    const [width, height] = [(area.maxX - area.minX) * camera.scale, (area.maxZ - area.minZ) * camera.scale];
    context.strokeStyle = colour + (sources.length <= MAX_DETAILED ? '80' : '18');
    context.strokeRect(camera.left(area.minX), camera.top(area.minZ), width, height);
  }
  for (const { kind, name, at, area, elsewhere } of sources) {
    context.globalAlpha = elsewhere === undefined ? 1 : FAINT;
    if (area && sources.length > MAX_DETAILED) continue;
    const [left, top] = camera.toScreen([at[0], at[2]]);
    drawIcon(context, kind, [left, top], size);
    if (isDetailed) labels.add(name, left, top + size + 4, PLACE_COLOURS[kind], Rank.place);
  }
  context.globalAlpha = 1;
}
