/** The key to the map, whose rows also hide and show what they name. */
import { type Frame, STATES, SURFACE } from '../../../../queries/map/protocol.ts';
import { STATE_COLOURS } from '../colours.ts';
import { byId, el, freshContext, show, swatch } from '../dom.ts';
import { drawIcon } from '../map/shapes.ts';
import type { Layer, PageState } from '../state.ts';
import { capital, whole } from '../words.ts';

const LAYERS: Record<Layer, string> = {
  player: 'Players',
  point: 'Spawn points',
  marker: 'Markers',
  beacon: 'Beacons',
  suppressor: 'Suppressors',
  terrain: 'Terrain',
  regions: 'Regions',
  labels: 'Names',
};

export class Legend {
  private readonly page: PageState;
  private readonly slider = byId<HTMLInputElement>('cut');

  constructor(page: PageState) {
    const { hiddenLayers } = (this.page = page);
    STATES.forEach((state, i) => {
      const flip = (): void => void (page.hiddenStates ^= 1 << i);
      byId('states').append(this.toggle(state, swatch(STATE_COLOURS[state]), capital(state), flip));
    });
    for (const [layer, name] of Object.entries(LAYERS) as [Layer, string][]) {
      const icon = el('canvas.icon') as HTMLCanvasElement;
      const flip = (): void => {
        if (!hiddenLayers.delete(layer)) hiddenLayers.add(layer);
      };
      byId('layers').append(this.toggle(layer, icon, name, flip));
      paintIcon(freshContext(icon), layer);
    }
    this.slider.oninput = () => {
      page.cut = this.slider.value === this.slider.max ? SURFACE : Number(this.slider.value);
      page.changed();
    };
    this.slider.onpointerup = () => this.slider.blur();
  }

  show({ counts, crowded, terrain: { extent } }: Frame): void {
    const { slider } = this;
    const { cut } = this.page;
    STATES.forEach((state, i) => show(`note-${state}`, whole(counts[i])));
    for (const layer of Object.keys(LAYERS)) {
      show(`note-${layer}`, (crowded as string[]).includes(layer) ? 'too many' : '');
    }
    slider.disabled = !extent;
    slider.min = String(extent?.minY ?? 0);
    slider.max = String((extent?.maxY ?? 0) + 1);
    slider.value = String(cut);
    show('cut-text', cut === SURFACE ? 'surface' : `y ${cut}`);
  }

  private toggle(id: string, mark: HTMLElement, name: string, flip: () => void): HTMLElement {
    const button = el(
      'button.toggle',
      { 'aria-pressed': 'true' },
      mark,
      name,
      el('output', { id: `note-${id}`, 'aria-live': 'off' }),
    );
    button.onclick = () => {
      button.ariaPressed = String(button.ariaPressed !== 'true');
      flip();
      this.page.changed();
    };
    return button;
  }
}

function paintIcon(context: CanvasRenderingContext2D, layer: Layer): void {
  context.fillStyle = layer === 'terrain' ? '#55805a' : '#8d9bab';
  if (layer === 'terrain') context.fillRect(3, 3, 10, 10);
  else if (layer === 'labels') context.fillText('Aa', 1, 12, 14);
  else if (layer === 'regions') context.fill(new Path2D('M5 2h1v12H5zM10 2h1v12h-1zM2 5h12v1H2zM2 10h12v1H2z'));
  else drawIcon(context, layer, [8, 8], layer === 'player' ? 5 : 5.5);
}
