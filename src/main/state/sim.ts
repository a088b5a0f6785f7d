import seedrandom from 'seedrandom';
import { Dice } from '../../shared/base/random.ts';
import type { Moment } from '../../shared/base/time.ts';
import type { Content } from '../../shared/content/compiled.ts';
import type { SpawnDirector } from '../../shared/director/director.ts';
import { type ReadableWorld, SharedState } from '../../shared/jobs/shared-state.ts';
import type { SharedMesh } from '../../shared/navigation/baked-mesh.ts';
import { STATE_NAMES } from '../../shared/tables/creatures/states.ts';
import { compileContent, emptyCatalogue } from '../content/compile/compile.ts';
import type { LoadedContent } from '../content/load/load.ts';
import { loggerOf } from '../content/load/logger.ts';
import type { Position } from '../content/schema/fields.ts';
import type { Options } from '../content/schema/options.ts';
import type { WorldLogger } from '../logging/logger.ts';
import { usableCores } from '../threads/cores.ts';
import { Attackers } from './attackers.ts';
import { DamageCalls } from './damage-calls.ts';
import { RowAllocator } from './row-allocator.ts';
import { Clock } from './clock.ts';
import { type Actor, EventLog } from './events.ts';
import { Flocks } from './flocks.ts';
import { Regions } from './regions.ts';
import { Roster } from './roster.ts';
import { Schedule } from './schedule.ts';
import { ScriptReads } from './script-reads.ts';
import { SideTables } from './side-tables.ts';
import { SourceRegistry, type SpawnPoint } from './sources.ts';
import { StoppedScripts } from './stopped-scripts.ts';
import { TerrainStore } from './terrain-store.ts';
import { type Timer, Timers } from './timers.ts';
import { ViewState } from './view-state.ts';
import { WaitingPoints } from './waiting-points.ts';

/** `'auto'` never uses more workers than this; past it, the main thread's share of a tick dominates. */
const MAX_AUTO_THREADS = 16;

/** Everything that the main thread knows of one world. It is data: intake and commit are functions over it. */
export class Sim extends SideTables implements ReadableWorld {
  loaded: LoadedContent;
  content: Content;
  /** The host's own `data` for each template, which never leaves this thread. */
  readonly templateData: unknown[] = [];
  readonly catalogue = emptyCatalogue();
  readonly state: SharedState;
  readonly clock: Clock;
  readonly moment: Moment;
  readonly dice: Dice;
  /** The host's code draws from these, whenever it likes. */
  readonly damageDice: Dice;
  readonly log: EventLog;
  /** For the operator. What the game must know is an event, in `log`. */
  readonly logger: WorldLogger;

  readonly terrain: TerrainStore;
  readonly regions: Regions;
  readonly extraRows: RowAllocator;
  readonly effectRows: RowAllocator;
  readonly roster: Roster;
  readonly sources: SourceRegistry;
  readonly points = new WaitingPoints();
  director: SpawnDirector | null = null;
  /** Hostile creatures near the director's sites, found at most once in a commit. */
  hostilesNearSites: Position[] | null = null;
  readonly viewState = new ViewState();
  /** A digest of each thing that the options placed, by name, so that a restore can tell what they have changed. */
  initialDigests = new Map<string, string>();

  nextId = 1;
  readonly flocks: Flocks;
  readonly scriptReads: ScriptReads;
  readonly stoppedScripts = new StoppedScripts();
  readonly attackers = new Attackers();
  /** Each published value, as JSON. */
  published = new Map<string, string>();
  /** Corpses and respawns, on the timer clock. */
  readonly timers = new Timers<Timer & { point: SpawnPoint | null }>();
  readonly effectSchedule = new Schedule<Actor>();
  readonly areaSchedule = new Schedule<number>();
  readonly damageCalls = new DamageCalls();
  limitReportedTick = 0;

  /** For `stats`; nothing here affects what happens. */
  readonly counts = {
    byState: STATE_NAMES.map(() => 0),
    spawned: 0,
    killed: 0,
    removed: 0,
    paths: 0,
    pathNodes: 0,
    longPaths: 0,
    latePaths: 0,
    budgetUsed: 0,
    /** By rule, and then by gate. */
    refusals: new Map<string, number[]>(),
  };

  constructor(loaded: LoadedContent, mesh?: SharedMesh) {
    super();
    const { seed, threads, regionSize, limits, viewRadius } = loaded.options;
    const generator = seedrandom(String(seed));
    const seedKeys = [generator.int32(), generator.int32()] as const;
    const taskCount = threads === 'auto' ? Math.min(usableCores(), MAX_AUTO_THREADS) : Math.max(1, threads);

    this.loaded = loaded;
    this.logger = loggerOf(loaded.options);
    this.state = new SharedState({ seedKeys, regionSize, taskCount, limits, viewRadius, mesh });
    this.clock = new Clock(loaded.options);
    this.moment = this.clock.moment;
    this.log = new EventLog(this.moment);
    this.dice = new Dice(seedKeys);
    this.damageDice = new Dice(seedKeys);
    this.terrain = new TerrainStore(this.state);
    this.regions = new Regions(this.state);
    this.extraRows = new RowAllocator(this.state.memory, this.state.creatures.extras);
    this.effectRows = new RowAllocator(this.state.memory, this.state.creatures.effectLists, 1);
    this.roster = new Roster(this.state);
    this.sources = new SourceRegistry(this.state);
    this.flocks = new Flocks(this.state.creatures);
    this.scriptReads = new ScriptReads(this.state);
    this.content = compileContent(loaded, this.catalogue, this.terrain.names);
  }

  /** The tick under way or, between ticks, the next one. */
  get tick(): number {
    return this.moment.tick;
  }

  get options(): Options {
    return this.loaded.options;
  }
}
