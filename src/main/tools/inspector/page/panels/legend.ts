/** The key to the map, whose rows also hide and show what they name. */
import { type Frame, STATES, SURFACE } from '../../../../queries/map/protocol.ts';
import { EFFECT_COLOURS, LEG, LINK_COLOURS, STATE_COLOURS } from '../colours.ts';
import { byId, el, freshContext, show, swatch } from '../dom.ts';
import { circle, drawIcon } from '../map/shapes.ts';
import { type Hideable, type Layer, LAYERS, type PageState } from '../state.ts';
import { capital, tenths, whole } from '../words.ts';

const NAMES: Record<Layer, string> = {
  player: 'Players',
  legs: 'Legs',
  effects: 'Effects',
  point: 'Spawn points',
  marker: 'Markers',
  beacon: 'Beacons',
  suppressor: 'Suppressors',
  terrain: 'Terrain',
  links: 'Links',
  regions: 'Regions',
  labels: 'Names',
};

export class Legend {
  private readonly page: PageState;
  private readonly slider = byId<HTMLInputElement>('cut');
  private readonly toggles = new Map<Hideable, HTMLElement>();

  constructor(page: PageState) {
    this.page = page;
    for (const state of STATES) byId('states').append(this.toggle(state, swatch(STATE_COLOURS[state]), capital(state)));
    for (const layer of LAYERS) {
      const icon = el('canvas.icon') as HTMLCanvasElement;
      byId('layers').append(this.toggle(layer, icon, NAMES[layer]));
      paintIcon(freshContext(icon), layer);
    }
    this.slider.oninput = () => {
      page.cut = this.slider.value === this.slider.max ? SURFACE : Number(this.slider.value);
      page.changed();
    };
    page.onChange(() => this.showChoices());
    this.showChoices();
  }

  show({ counts, crowded, terrain: { extent, isMesh } }: Frame): void {
    const { slider } = this;
    STATES.forEach((state, i) => show(`note-${state}`, whole(counts[i])));
    for (const layer of LAYERS) show(`note-${layer}`, (crowded as string[]).includes(layer) ? 'too many' : '');
    this.toggles.get('links')!.hidden = !isMesh;
    slider.disabled = !extent;
    slider.min = String(Math.floor(extent?.minY ?? 0));
    slider.max = String(Math.ceil(extent?.maxY ?? 0) + 1);
    this.showChoices();
  }

  private showChoices(): void {
    const { cut, hidden } = this.page;
    for (const [name, button] of this.toggles) {
      const isShown = String(!hidden.has(name));
      if (button.ariaPressed !== isShown) button.ariaPressed = isShown;
    }
    this.slider.value = String(cut);
    show('cut-text', cut === SURFACE ? 'surface' : `y ${tenths(cut)}`);
  }

  private toggle(name: Hideable, mark: HTMLElement, words: string): HTMLElement {
    const button = el('button.toggle', {}, mark, words, el('output', { id: `note-${name}`, 'aria-live': 'off' }));
    button.onclick = () => this.page.toggle(name);
    this.toggles.set(name, button);
    return button;
  }
}

function paintIcon(context: CanvasRenderingContext2D, layer: Layer): void {
  context.fillStyle = layer === 'terrain' ? '#55805a' : '#8d9bab';
  if (layer === 'terrain') context.fillRect(3, 3, 10, 10);
  else if (layer === 'labels') context.fillText('Aa', 1, 12, 14);
  else if (layer === 'regions') context.fill(new Path2D('M5 2h1v12H5zM10 2h1v12h-1zM2 5h12v1H2zM2 10h12v1H2z'));
  else if (layer === 'legs') Object.assign(context, { strokeStyle: LEG }).stroke(new Path2D('M3 13 13 3'));
  else if (layer === 'links')
    Object.assign(context, { strokeStyle: LINK_COLOURS.open }).stroke(new Path2D('M3 12Q8 0 13 12'));
  else if (layer === 'effects') {
    circle(context, 8, 8, 4.5);
    Object.assign(context, { strokeStyle: EFFECT_COLOURS.harmed, lineWidth: 1.5 }).stroke();
  } else drawIcon(context, layer, [8, 8], layer === 'player' ? 5 : 5.5);
}
