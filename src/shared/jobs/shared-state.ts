import type { Limits } from '../base/limits.ts';
import { type Buffers, Memory } from '../base/memory.ts';
import type { SeedKeys } from '../base/random.ts';
import type { Moment } from '../base/time.ts';
import type { Content } from '../content/compiled.ts';
import type { SharedMesh } from '../navigation/baked-mesh.ts';
import { BlockNavigation } from '../navigation/block-navigation.ts';
import { MeshNavigation } from '../navigation/mesh-navigation.ts';
import type { Navigation } from '../navigation/navigation.ts';
import { Terrain } from '../navigation/terrain/terrain.ts';
import { Creatures } from '../tables/creatures/creatures.ts';
import type { Nearby } from '../tables/creatures/nearby.ts';
import { maxPages, PAGE_SLOTS, Pages } from '../tables/creatures/pages.ts';
import { Players } from '../tables/players.ts';
import { Published } from '../tables/published.ts';
import { ScriptFacts } from '../tables/script-facts.ts';
import { Sources } from '../tables/sources.ts';
import { Views } from '../tables/views/views.ts';
import { JobBoard, TaskBuffers } from './jobs.ts';
import { UndoLog } from './undo-log.ts';

/** What fixes the shape of a world's memory. */
export interface MemoryLayout {
  seedKeys: SeedKeys;
  regionSize: number;
  taskCount: number;
  limits: Limits;
  viewRadius?: number | undefined;
  /** The ground, if it is not blocks. */
  mesh?: SharedMesh | undefined;
}

/** All of a world that threads share. Each thread has its own instance, over the same buffers. */
export class SharedState {
  readonly shape: MemoryLayout;
  readonly memory: Memory;
  /** Only for editing, saving and drawing blocks. All else asks `navigation`. */
  readonly blockTerrain: Terrain;
  readonly navigation: Navigation;
  readonly chunks: Terrain['chunks'];
  readonly creatures: Creatures;
  readonly pages: Pages;
  readonly players: Players;
  readonly sources: Sources;
  readonly published: Published;
  readonly scriptFacts: ScriptFacts;
  readonly views: Views | null;
  readonly jobs: JobBoard;
  readonly taskBuffers: TaskBuffers[];

  constructor(shape: MemoryLayout, buffers?: Buffers) {
    const { limits, viewRadius } = shape;
    const memory = new Memory(buffers);
    this.shape = shape;
    this.memory = memory;
    this.blockTerrain = new Terrain(memory, limits.chunks);
    this.navigation = shape.mesh
      ? new MeshNavigation(shape.mesh, this.blockTerrain)
      : new BlockNavigation(this.blockTerrain);
    this.chunks = this.blockTerrain.chunks;
    this.players = new Players(memory, limits.players);
    this.views = viewRadius === undefined ? null : new Views(memory, viewRadius, shape.taskCount, limits, this.players);
    this.creatures = new Creatures(memory, maxPages(limits.creatures) * PAGE_SLOTS, limits.creatures);
    this.pages = new Pages(memory, limits.creatures, shape.regionSize);
    this.sources = new Sources(memory, limits.sources);
    this.published = new Published(memory);
    this.scriptFacts = new ScriptFacts(memory, limits.players, limits.creatures);
    this.jobs = new JobBoard(memory);
    this.taskBuffers = Array.from(
      { length: shape.taskCount },
      (_, index) => new TaskBuffers(memory, index, new UndoLog(memory, `task${index}.undoLog`, this.creatures)),
    );
  }

  /** Catches up with what other threads have done since this one last looked. */
  refresh(): void {
    this.memory.refresh();
    this.creatures.refresh();
    this.views?.shown.refresh();
  }
}

/** A world as any code that only looks at it sees it. */
export interface ReadableWorld {
  readonly state: SharedState;
  readonly content: Content;
  readonly moment: Moment;
}

/** What a job of publish works with. */
export interface PublishScene extends ReadableWorld {
  readonly nearby: Nearby;
  readonly taskIndex: number;
  readonly jobNumber: number;
}
