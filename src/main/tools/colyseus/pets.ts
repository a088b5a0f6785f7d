/**
 * The pets that follow a player are written in the player's row, so that they change zones in the same transaction.
 * When the player joins, the world is brought into line with the row: a snapshot may be older than it.
 */
import { z } from 'zod';
import { messageOf } from '../../../shared/base/text.ts';
import { checkArgument } from '../../content/schema/check-input.ts';
import { statsSchema } from '../../content/schema/effects.ts';
import { name, points } from '../../content/schema/fields.ts';
import { overridesSchema } from '../../content/schema/templates.ts';
import type { WorldLogger } from '../../logging/logger.ts';
import type { PetRecord } from '../../queries/pets.ts';
import type { World, WorldEvent } from '../../world/api.ts';
import type { Connection } from './connection.ts';

/** People may edit these rows by hand. */
const petsSchema = z.array(
  z.strictObject({
    /** Its id in the player's zone. A pet on its way to another has none. */
    id: z.int().optional(),
    template: name,
    with: overridesSchema.optional(),
    name: name.optional(),
    rewards: z.boolean().optional(),
    health: points.min(1).optional(),
    stance: z.enum(['assist', 'passive', 'stay']).optional(),
    stats: statsSchema.optional(),
  }),
);

type StoredPet = z.output<typeof petsSchema>[number];

const follows = ({ stance }: PetRecord): boolean => stance !== 'stay';
const withoutId = (pet: StoredPet): StoredPet => ({ ...pet, id: undefined });
const isSame = (a: StoredPet | PetRecord, b: StoredPet | PetRecord): boolean =>
  a.id === b.id && a.template === b.template;

export class Pets {
  private readonly world: World;
  private readonly logger: WorldLogger;
  /** Those that are not in the world: their `spawn` is queued, or was refused. They stay in their owner's row. */
  private readonly absent = new WeakMap<Connection, Set<StoredPet>>();
  /** By the number of the `spawn` input. */
  private readonly spawning = new Map<number, [Connection, StoredPet]>();
  /** By id, those that have spawned, and get their health and stance in the next tick. */
  private readonly unfinished = new Map<number, StoredPet>();

  constructor(world: World, logger: WorldLogger) {
    this.world = world;
    this.logger = logger;
  }

  /** Call it after sending the join. */
  bring(connection: Connection): void {
    const { world } = this;
    const { key: owner, at } = connection;
    const stored = this.read(connection);
    if (!stored) return;
    const present = world.queries.petsOf(owner);
    for (const pet of present) {
      if (follows(pet) && !stored.some((each) => isSame(each, pet))) world.send({ type: 'despawn', creature: pet.id });
    }
    const absent = stored.filter((pet) => !present.some((each) => isSame(each, pet))).map(withoutId);
    this.absent.set(connection, new Set(absent));
    for (const pet of absent) {
      const input = { template: pet.template, with: pet.with, name: pet.name, rewards: pet.rewards };
      this.spawning.set(world.send({ type: 'spawn', ...input, at, owner }), [connection, pet]);
    }
  }

  afterTick(events: readonly WorldEvent[]): void {
    this.unfinished.clear();
    if (this.spawning.size === 0) return;
    for (const event of events) {
      const entry = this.spawning.get(event.input!);
      if (!entry || (event.type !== 'spawned' && event.type !== 'refused')) continue;
      const [connection, pet] = entry;
      const { template, health, stance, stats } = pet;
      this.spawning.delete(event.input!);
      if (event.type === 'refused') {
        const message = `A pet ${template} of ${connection.key} cannot enter (${event.reason}), and waits in the store`;
        this.logger.warn('petWaits', message, { player: connection.key });
        continue;
      }
      this.absent.get(connection)!.delete(pet);
      this.unfinished.set(event.creature, { ...pet, id: event.creature });
      this.world.send({ type: 'setCreature', creature: event.creature, health, stance, stats });
    }
  }

  /** What the player's row should hold now. */
  describe(connection: Connection): string | null {
    const present = this.world.queries.petsOf(connection.key).filter(follows);
    const pets = [...present.map((pet) => this.unfinished.get(pet.id) ?? pet), ...(this.absent.get(connection) ?? [])];
    // A row that was never written, or cannot be read, is left as it is until there is a pet to put in it.
    if (pets.length === 0 && !this.absent.has(connection)) return connection.stored.pets;
    if (!this.absent.has(connection)) this.absent.set(connection, new Set());
    return JSON.stringify(connection.stage === 'settling' && connection.destination ? pets.map(withoutId) : pets);
  }

  /** For a player who has left for another zone. */
  takeAway({ key }: Connection): void {
    for (const { id } of this.world.queries.petsOf(key).filter(follows))
      this.world.send({ type: 'despawn', creature: id });
  }

  private read({ key, stored }: Connection): StoredPet[] | null {
    try {
      return stored.pets === null ? null : checkArgument(petsSchema, JSON.parse(stored.pets), 'pets');
    } catch (err) {
      this.logger.warn('petWaits', `The pets of ${key} in player_places cannot be read: ${messageOf(err)}`, { err });
      return null;
    }
  }
}
