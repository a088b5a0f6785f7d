import { distanceSquared, toPosition } from '../../shared/base/geometry.ts';
import { Line, PLAYER_BODY, PLAYER_EYES } from '../../shared/navigation/navigation.ts';
import type { LoadedContent } from '../content/load/load.ts';
import type { Position } from '../content/schema/fields.ts';
import type { Options } from '../content/schema/options.ts';
import { locate } from '../content/schema/positions.ts';
import type { TerrainOptions } from '../content/schema/terrain.ts';
import type { InputQueue } from '../state/input-queue.ts';
import type { Player } from '../state/roster.ts';
import type { Sim } from '../state/sim.ts';
import { templateOf } from '../systems/creatures/states.ts';
import { MapQueries } from './map/map-queries.ts';
import { type PetRecord, petsOf } from './pets.ts';
import { TerrainCopy } from './terrain-copy.ts';

const line = new Line(0);

/** Follows a player from one join on, and keeps its last level and XP once the player has left. */
export type PlayerRecord = Readonly<Player>;

/** What the inspector, Colyseus and the command line may ask of a world, beyond its public interface. */
export class Queries {
  readonly map: MapQueries;
  readonly #sim: Sim;
  readonly #inputs: InputQueue;

  constructor(sim: Sim, inputs: InputQueue) {
    this.#sim = sim;
    this.#inputs = inputs;
    this.map = new MapQueries(sim);
  }

  /** The tick under way or, between ticks, the next one. */
  get tick(): number {
    return this.#sim.tick;
  }

  get content(): Readonly<LoadedContent> {
    return this.#sim.loaded;
  }

  /** With every default filled in. A world that was restored has the seed of its snapshot. */
  get options(): Readonly<Options> {
    return this.#sim.options;
  }

  /** Cheap enough for every tick, which `stats()` is not. */
  get totals(): { readonly spawned: number; readonly killed: number } {
    return this.#sim.counts;
  }

  /** Inputs with lower numbers have been taken by a tick. */
  get firstQueuedInput(): number {
    return this.#inputs.waiting.firstNumber;
  }

  /** Whether a queued `join` leaves its level to the store. */
  hasJoinWithoutLevel(): boolean {
    const { items, length } = this.#inputs.waiting;
    return items.some(
      (item, i) => i < length && typeof item === 'object' && item?.type === 'join' && item.level === undefined,
    );
  }

  player(key: string): PlayerRecord | undefined {
    return this.#sim.roster.byKey.get(key);
  }

  petsOf(key: string): PetRecord[] {
    return petsOf(this.#sim, key);
  }

  positionOf(player: PlayerRecord): Position {
    return toPosition(this.#sim.roster.position(player));
  }

  /** Where a player who is put at a place comes to stand, or null if there is no floor. */
  standingPlace(at: Position): Position | null {
    return this.#sim.state.navigation.standingPlace(at, PLAYER_BODY);
  }

  /** Where a player's straight walk ends, or null if it is blocked. */
  walk(from: Position, x: number, z: number): Position | null {
    [line.fromX, line.y, line.fromZ] = from;
    line.toX = x;
    line.toZ = z;
    return this.#sim.state.navigation.trace(line, PLAYER_BODY) ? [x, line.y, z] : null;
  }

  /** Whether a player at a place can see a creature that exists, and is within `range` of its body. */
  canReach(from: Position, id: number, range: number): boolean {
    const { creatures, navigation } = this.#sim.state;
    const creature = creatures.byId(id)!;
    const at = creatures.position(creature.slot);
    const { radius, eyeHeight } = templateOf(this.#sim, creature);
    if (distanceSquared(at, locate(from)) > (range + radius) * (range + radius)) return false;
    return navigation.seeBetween(locate(from), PLAYER_EYES, at, eyeHeight);
  }

  /** A separate map under this world's limits, which starts as `terrain` describes it. */
  copyTerrain(terrain: TerrainOptions | undefined): TerrainCopy {
    return new TerrainCopy(this.#sim, terrain);
  }
}
