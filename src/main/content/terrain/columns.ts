/** Columns with every field filled in, and how a patch changes one. */
import { HEIGHT_PARTS, SKY } from '../../../shared/navigation/terrain/layout.ts';
import { type Column, DEFAULT_BLOCK, DEFAULT_FLOOR, type Span } from '../schema/terrain.ts';

export interface FullSpan {
  floor: number;
  ceiling: number;
  block: string;
  /** Names are '' for none. */
  environment: string;
  fluid: string;
  depth: number;
  skyLight: number;
  blockLight: number;
}

/** Spans run upwards. A solid column keeps its spans, so that a patch can open it again. */
export interface FullColumn {
  solid: boolean;
  spans: FullSpan[];
}

/** A chunk being built or edited. */
export interface Draft {
  palette: FullColumn[];
  columns: ArrayLike<number>;
}

const DEFAULT_COLUMN: FullColumn = {
  solid: false,
  spans: [
    {
      floor: DEFAULT_FLOOR,
      ceiling: SKY,
      block: DEFAULT_BLOCK,
      environment: '',
      fluid: '',
      depth: 0,
      skyLight: 15,
      blockLight: 0,
    },
  ],
};

export function fullColumn(column: Column): FullColumn {
  return patchColumn(DEFAULT_COLUMN, column);
}

/** Changes only what the patch names. Floor, ceiling and fluid are the top span's; the rest goes for every span. */
export function patchColumn(column: FullColumn, patch: Column): FullColumn {
  const top = patchSpan(column.spans.at(-1)!, patch);
  if (patch.spans?.length === 0) return { solid: true, spans: [top] };
  if (patch.spans) {
    const base = { ...top, floor: patch.floor ?? DEFAULT_COLUMN.spans[0].floor, ceiling: SKY, fluid: '', depth: 0 };
    const spans = patch.spans.map((span) => patchSpan(base, span)).sort((a, b) => a.floor - b.floor);
    return { solid: patch.solid ?? false, spans };
  }
  const { block, environment, skyLight, blockLight } = patch;
  const below = column.spans
    .slice(0, -1)
    .filter((span) => span.floor < top.floor)
    .map((span) =>
      patchSpan(span, { block, environment, skyLight, blockLight, ceiling: Math.min(span.ceiling, top.floor) }),
    );
  const isFilled = top.ceiling <= top.floor && below.length > 0;
  return { solid: patch.solid ?? column.solid, spans: isFilled ? below : [...below, top] };
}

const rounded = (height: number): number => Math.round(height * HEIGHT_PARTS) / HEIGHT_PARTS + 0;

function patchSpan(span: FullSpan, patch: Span): FullSpan {
  const { ceiling, environment, fluid } = patch;
  const floor = patch.floor ?? span.floor;
  // It is the surface that is rounded, so that a lake on an uneven bed stays level.
  const depth = fluid === undefined ? span.depth : rounded(floor + (fluid?.depth ?? 0)) - rounded(floor);
  return {
    floor: rounded(floor),
    ceiling: ceiling === undefined ? span.ceiling : rounded(ceiling ?? SKY),
    block: patch.block ?? span.block,
    environment: environment === undefined ? span.environment : (environment ?? ''),
    fluid: depth === 0 ? '' : (fluid?.tag ?? span.fluid),
    depth,
    skyLight: patch.skyLight ?? span.skyLight,
    blockLight: patch.blockLight ?? span.blockLight,
  };
}

/** Whether a floor raised to its ceiling has left no room at all. */
export function isFilled({ spans }: FullColumn): boolean {
  return spans[0].ceiling <= spans[0].floor;
}
