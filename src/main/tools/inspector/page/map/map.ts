/** The canvas: it draws the layers in order, and tells what is under the pointer. */
import { CHUNK_SIZE } from '../../../../../shared/navigation/chunks.ts';
import type { Frame } from '../../../../queries/map/protocol.ts';
import { byId, freshContext, show } from '../dom.ts';
import type { PageState } from '../state.ts';
import { roundUp, whole } from '../words.ts';
import { drawCreatures, drawPlayers } from './creatures.ts';
import { Density } from './density.ts';
import { drawAreas } from './effects.ts';
import { bindGestures } from './gestures.ts';
import { Labels } from './labels.ts';
import { drawLinks } from './links.ts';
import { MeshLayer } from './mesh.ts';
import { pick } from './pick.ts';
import { drawSelection } from './selection.ts';
import type { Pen } from './shapes.ts';
import { drawSources } from './sources.ts';
import { Terrain } from './terrain.ts';

const CLOSE_SCALE = 3;
const MIN_GRID_PIXELS = 24;

export class MapView {
  private readonly page: PageState;
  private readonly canvas = byId<HTMLCanvasElement>('map');
  private readonly terrain = new Terrain(() => this.redraw());
  private readonly mesh = new MeshLayer(() => this.redraw());
  private readonly density = new Density();
  private pointer: [left: number, top: number] | null = null;
  private isDue = false;

  constructor(page: PageState) {
    const { camera } = (this.page = page);
    const measure = (): void => {
      camera.width = this.canvas.clientWidth;
      camera.height = this.canvas.clientHeight;
      page.changed();
    };
    page.onChange(() => this.redraw());
    measure();
    new ResizeObserver(measure).observe(this.canvas);
    bindGestures(this.canvas, page, {
      hover: (pointer) => {
        this.pointer = pointer;
        this.redraw();
      },
      click: (left, top) => {
        const found = pick(page, left, top);
        page.cut = found?.cut ?? page.cut;
        page.select(found?.what ?? camera.toWorld(left, top));
      },
    });
  }

  redraw(): void {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      if (this.page.frame) this.draw(this.page.frame);
    });
  }

  private get ground(): Terrain | MeshLayer {
    return this.page.frame?.terrain.isMesh ? this.mesh : this.terrain;
  }

  private draw(frame: Frame): void {
    const { page } = this;
    const { camera, hidden } = page;
    const pen: Pen = { context: freshContext(this.canvas), camera, hidden };
    const labels = new Labels();
    if (!hidden.has('terrain')) this.ground.draw(pen, frame.terrain, page.cut);
    this.density.draw(pen, frame);
    if (!hidden.has('regions')) drawRegions(pen, frame);
    if (!hidden.has('links')) drawLinks(pen, frame.links, labels);
    drawSources(
      pen,
      frame.sources.filter(({ kind }) => !hidden.has(kind)),
      labels,
    );
    if (!hidden.has('effects')) drawAreas(pen, frame.areas, labels);
    // Close up, a player would hide the smaller creature that it fights. From afar, a crowd would hide the player.
    const isClose = camera.scale >= CLOSE_SCALE;
    if (!isClose) drawCreatures(pen, frame, labels);
    if (!hidden.has('player')) drawPlayers(pen, frame, labels);
    if (isClose) drawCreatures(pen, frame, labels);
    drawSelection(pen, page, labels);
    if (!hidden.has('labels')) labels.draw(pen);
    const blocks = roundUp(50 / camera.scale);
    byId('ruler').style.width = `${blocks * camera.scale}px`;
    show('ruler-text', blocks === 1 ? '1 block' : `${whole(blocks)} blocks`);
    this.describePointer();
  }

  private describePointer(): void {
    const { page, pointer } = this;
    const { camera } = page;
    const found = pointer && pick(page, ...pointer);
    show('tip', found?.words ?? null);
    show('cursor', pointer && this.ground.describe(camera.toWorld(...pointer)));
    this.canvas.style.cursor = found ? 'pointer' : '';
    if (!pointer || !found) return;
    const { style, offsetWidth, offsetHeight } = byId('tip');
    const [left, top] = pointer;
    style.left = `${left + 280 > camera.width ? left - offsetWidth - 14 : left + 14}px`;
    style.top = `${Math.min(top + 14, camera.height - offsetHeight - 4)}px`;
  }
}

/** Regions, and once there is room the chunks inside them. */
function drawRegions({ context, camera }: Pen, { regions, terrain: { extent } }: Frame): void {
  const view = camera.area();
  const { minX, minZ, maxX, maxZ } = extent ?? view;
  const [fromX, toX] = [Math.max(minX, view.minX), Math.min(maxX, view.maxX)];
  const [fromZ, toZ] = [Math.max(minZ, view.minZ), Math.min(maxZ, view.maxZ)];
  if (fromX > toX || fromZ > toZ) return;
  const grids = [
    { start: 0, size: CHUNK_SIZE, colour: '#ffffff12', least: MIN_GRID_PIXELS * 3 },
    { ...regions, colour: '#ffffff38', least: MIN_GRID_PIXELS / 2 },
  ];
  for (const { start, size, colour, least } of grids) {
    if (size * camera.scale < least) continue;
    const first = (from: number): number => start + Math.ceil((from - start) / size) * size;
    context.fillStyle = colour;
    context.globalAlpha = Math.min(1, (size * camera.scale) / (4 * MIN_GRID_PIXELS));
    for (let x = first(fromX); x <= toX; x += size) {
      context.fillRect(Math.round(camera.left(x)), camera.top(fromZ), 1, (toZ - fromZ) * camera.scale);
    }
    for (let z = first(fromZ); z <= toZ; z += size) {
      context.fillRect(camera.left(fromX), Math.round(camera.top(z)), (toX - fromX) * camera.scale, 1);
    }
  }
  context.globalAlpha = 1;
}
