import type { Content } from '../../shared/content/compiled.ts';
import { ViewBuffers } from '../../shared/tables/views/view-buffers.ts';
import type { Player } from './roster.ts';

/** The views of the last tick that has ended. */
export interface PublishedViews {
  readonly edition: ViewBuffers;
  /** By key: the players as they were then, which a tick under way may have changed. */
  readonly players: ReadonlyMap<string, Player>;
  readonly templates: readonly { readonly name: string; readonly maxHealth: number }[];
}

/** What the main thread keeps of views from tick to tick. */
export class ViewState {
  latest: PublishedViews | null = null;
  readonly players = new Map<string, Player>();
  readonly byRow: (Player | undefined)[] = [];
  content: Content | null = null;
}
