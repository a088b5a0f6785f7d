import { z } from 'zod';
import { MAX_JSON_DEPTH } from '../../../shared/base/json.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { siteSchema } from './director.ts';
import { statsSchema } from './effects.ts';
import { day, durationMs, exactlyOne, experience, hour, name, points, position } from './fields.ts';
import { jsonOf } from './json.ts';
import { placedRuleSchema, spawnPointSchema } from './placed.ts';
import { overridesSchema } from './templates.ts';
import { checkPatch, chunkAt, chunkSchema, patchFields } from './terrain.ts';

const player = name;
const creatureId = z.int().min(1);
const creature = z.union([
  creatureId,
  z.strictObject({
    /** The name of a spawn point, marker or beacon, or one that `spawn` gave. */
    source: name,
  }),
]);
const shift = z.number().min(-LIMITS.radius).max(LIMITS.radius);
const groups = z.array(name).max(LIMITS.groupsPerPlayer);
const threat = z.number().min(-Number.MAX_SAFE_INTEGER).max(Number.MAX_SAFE_INTEGER);
const actor = z.union([player, creatureId]);

export const inputSchema = z.discriminatedUnion('type', [
  z.strictObject({
    /** Brings a player into the world. */
    type: z.literal('join'),
    /** The player's key. */
    player,
    /** Where the player enters: `[x, y, z]` in blocks, at the feet. */
    at: position,
    /** The player's team, for the director. Default none. */
    team: name.optional(),
    /** The player's class, for the director. Default none. */
    class: name.optional(),
    /** The player's groups, at most 64, for templates' `hostileTo` and `friendlyTo`. Default none. */
    groups: groups.optional(),
    /** The player's level. By default the store's, or 1. */
    level: z.int().min(1).optional(),
    /** XP towards the next level. By default the store's, or 0. */
    experience: experience.optional(),
    /** Full health, in whole points. By default the host keeps the player's health. */
    health: points.min(1).optional(),
    /** Named numbers, for the `damage` function. Default none. */
    stats: statsSchema.optional(),
  }),
  z.strictObject({
    /** Takes a player out of the world. */
    type: z.literal('leave'),
    /** The player's key. */
    player,
  }),
  z.strictObject({
    /** Kills a player. */
    type: z.literal('die'),
    /** The player's key. */
    player,
  }),
  z.strictObject({
    /** Moves a player. `world.movePlayer` does the same without allocating. */
    type: z.literal('move'),
    /** The player's key. */
    player,
    /** The new position: `[x, y, z]` in blocks, at the feet. */
    at: position,
  }),
  z.strictObject({
    /** Brings a dead player back, with no protection. */
    type: z.literal('revive'),
    /** The player's key. */
    player,
    /** Where the player comes back: `[x, y, z]` in blocks, at the feet. */
    at: position,
  }),
  z.strictObject({
    /** Changes what it names of a player. */
    type: z.literal('setPlayer'),
    /** The player's key. */
    player,
    /** Whether creatures may attack the player. By default it is unchanged. */
    targetable: z.boolean().optional(),
    /** The player's groups, at most 64, in place of the old. By default they are unchanged. */
    groups: groups.optional(),
    /** The new team, or null for none. By default it is unchanged. */
    team: name.nullable().optional(),
    /** Full health, in whole points. By default it is unchanged. */
    maxHealth: points.min(1).optional(),
    /** Named numbers to set. By default, and for those that it leaves out, they are unchanged. */
    stats: statsSchema.optional(),
  }),
  z.strictObject({
    /** Gives a player XP. */
    type: z.literal('grantExperience'),
    /** The player's key. */
    player,
    /** How much XP, as a whole number. */
    amount: experience,
  }),
  z
    .strictObject({
      /** Damages a creature or a player. */
      type: z.literal('hit'),
      /** The creature's id, or `{ source }`. Give this or `player`. */
      creature: creature.optional(),
      /** The player's key. Give this or `creature`. */
      player: player.optional(),
      /** The damage, in whole points. */
      damage: z.int().min(0),
      /** The attacker: a player's key or a creature's id. By default nobody, which starts no fight. */
      by: actor.optional(),
      /** The threat that it makes. By default, the damage. */
      threat: z.number().min(0).max(Number.MAX_SAFE_INTEGER).optional(),
    })
    .superRefine(exactlyOne('creature', 'player')),
  z.strictObject({
    /** Kills a creature. */
    type: z.literal('kill'),
    /** A creature's id, or `{ source }` for that source's living creature with the lowest id. */
    creature,
    /** The killer: a player's key or a creature's id. By default nobody. */
    by: actor.optional(),
  }),
  z.strictObject({
    /** Removes a creature. A living one's source replaces it as if it had died. */
    type: z.literal('despawn'),
    /** A creature's id, or `{ source }` for that source's living creature with the lowest id. */
    creature,
  }),
  z
    .strictObject({
      /** Heals a creature or a player. */
      type: z.literal('heal'),
      /** The creature's id, or `{ source }`. Give this or `player`. */
      creature: creature.optional(),
      /** The player's key. Give this or `creature`. */
      player: player.optional(),
      /** The health to restore, in whole points. */
      amount: z.int().min(0),
      /** The healer: a player's key or a creature's id. By default nobody, which makes no threat. */
      by: actor.optional(),
    })
    .superRefine(exactlyOne('creature', 'player')),
  z.strictObject({
    /** Makes one creature, which does not respawn. */
    type: z.literal('spawn'),
    /** The name of its template. */
    template: name,
    /** Where it appears: `[x, y, z]` in blocks, at the feet. */
    at: position,
    /** A name for `{ source }` and `remove`, which several may share. Default none. */
    name: name.optional(),
    /** The key of the player whose pet it is. Default none. */
    owner: player.optional(),
    /** Fields that it has in place of its template's. Default none. */
    with: overridesSchema.optional(),
    /** Whether killing it gives XP and loot. Default true, or false with `owner`. */
    rewards: z.boolean().optional(),
  }),
  z.strictObject({
    /** Changes what it names of a living creature, which keeps its id and its source. */
    type: z.literal('setCreature'),
    /** A creature's id, or `{ source }` for that source's living creature with the lowest id. */
    creature,
    /** Where to put it: `[x, y, z]` in blocks, at the feet. By default it stays where it is. */
    at: position.optional(),
    /** Where it idles and returns to: `[x, y, z]` in blocks, at the feet. By default that is unchanged. */
    home: position.optional(),
    /** The name of its new template. It keeps its share of full health. By default it is unchanged. */
    template: name.optional(),
    /** The key of the player whose pet it is, or null for none. By default it is unchanged. */
    owner: player.nullable().optional(),
    /** Its health, in whole points, from 1. More than its full health fills it. By default it is unchanged. */
    health: points.min(1).optional(),
    /** Named numbers to set, over its template's. By default, and for those that it leaves out, they are unchanged. */
    stats: statsSchema.optional(),
    /** Whether a pet follows and fights, only follows, or holds its place. By default it is unchanged. */
    stance: z.enum(['assist', 'passive', 'stay']).optional(),
  }),
  z.strictObject({
    /** Calls the `onMessage` of a creature's script. */
    type: z.literal('tell'),
    /** A creature's id, or `{ source }` for that source's living creature with the lowest id. */
    creature,
    /** The message's name. */
    name,
    /** Plain JSON data, of at most 65,536 characters. Default null. */
    data: jsonOf<z.core.util.JSONType>(MAX_JSON_DEPTH)
      .refine(
        (data) => JSON.stringify(data).length <= LIMITS.customEventLength,
        `may hold ${LIMITS.customEventLength} characters of JSON`,
      )
      .optional(),
  }),
  z.strictObject({
    /** Makes a creature attack the taunter for a time. */
    type: z.literal('taunt'),
    /** A creature's id, or `{ source }` for that source's living creature with the lowest id. */
    creature,
    /** The taunter: a player's key or a creature's id. */
    by: actor,
    /** How long it holds, in milliseconds. */
    durationMs,
  }),
  z
    .strictObject({
      /** Changes the threat that someone has with a creature. */
      type: z.literal('threat'),
      /** A creature's id, or `{ source }` for that source's living creature with the lowest id. */
      creature,
      /** Whose threat: a player's key or a creature's id. */
      by: actor,
      /** Threat to add, in points of damage. It may be negative, and threat stops at 0. Give this or `scale`. */
      add: threat.optional(),
      /** Multiplies the threat, by 0 or more. Give this or `add`. */
      scale: threat.min(0).optional(),
    })
    .superRefine(exactlyOne('add', 'scale')),
  z
    .strictObject({
      /** Stuns a creature, or changes its speed, for a time. */
      type: z.literal('control'),
      /** A creature's id, or `{ source }` for that source's living creature with the lowest id. */
      creature,
      /** How long it holds, in milliseconds. */
      durationMs,
      /** Stops all that it does. Give this or `speedFactor`. */
      stun: z.literal(true).optional(),
      /** Multiplies its speed, from 0 to 10. Give this or `stun`. */
      speedFactor: z.number().min(0).max(10).optional(),
    })
    .superRefine(exactlyOne('stun', 'speedFactor')),
  z
    .strictObject({
      /** Applies an effect to a creature or a player, or removes it. */
      type: z.literal('effect'),
      /** The creature's id, or `{ source }`. Give this or `player`. */
      creature: creature.optional(),
      /** The player's key. Give this or `creature`. */
      player: player.optional(),
      /** A key of the `effects` option. */
      effect: name,
      /** Who applies it, and deals its damage: a player's key or a creature's id. By default nobody. */
      by: actor.optional(),
      /** True ends the effect, with all its stacks. Default false. */
      remove: z.boolean().optional(),
    })
    .superRefine(exactlyOne('creature', 'player')),
  z.strictObject({
    /** Slides a creature along the ground, as far as a wall. It falls over any edge. */
    type: z.literal('push'),
    /** A creature's id, or `{ source }` for that source's living creature with the lowest id. */
    creature,
    /** How far: `[x, y, z]` in blocks. The y is not used. */
    offset: z.tuple([shift, shift, shift]),
    /** How long the slide takes, in milliseconds. Default 250. */
    durationMs: durationMs.optional(),
  }),
  z.strictObject({
    /** Sets a value that scripts and conditions can read. */
    type: z.literal('publish'),
    /** The name that they read it by. */
    key: name,
    /** Plain JSON data, at most 1,000 deep. By default the key is withdrawn. */
    value: jsonOf<z.core.util.JSONType>(MAX_JSON_DEPTH).optional(),
  }),
  z
    .strictObject({
      /** Puts one thing into the world. */
      type: z.literal('place'),
      /** A spawn point. Give this or one of the other four. */
      spawnPoint: spawnPointSchema.optional(),
      /** A marker rule at a place. Give this or one of the other four. */
      marker: placedRuleSchema.optional(),
      /** A beacon rule at a place. Give this or one of the other four. */
      beacon: placedRuleSchema.optional(),
      /** A suppression rule at a place. Give this or one of the other four. */
      suppressor: placedRuleSchema.optional(),
      /** A site for the director. Give this or one of the other four. */
      site: z.optional(siteSchema),
      /**
       * For a spawn point or marker, the wait of each creature that starts out dead, in milliseconds. Default none.
       */
      respawnInMs: z.array(durationMs).optional(),
    })
    .superRefine(exactlyOne('spawnPoint', 'marker', 'beacon', 'suppressor', 'site'))
    .refine((input) => !input.respawnInMs || input.spawnPoint || input.marker, {
      path: ['respawnInMs'],
      message: 'goes with spawnPoint or marker',
    }),
  z.strictObject({
    /** Makes a manual marker spawn. */
    type: z.literal('trigger'),
    /** The marker's name. */
    name,
  }),
  z.strictObject({
    /** Takes away something placed or spawned, with its creatures. */
    type: z.literal('remove'),
    /** Its name, or a site's id. */
    name,
  }),
  z.strictObject({
    /** Sets the game time. No timer is affected. */
    type: z.literal('setClock'),
    /** The hour, from 0 to 24. */
    hour,
    /** The day, counted from 0. By default it is unchanged. */
    day: day.optional(),
  }),
  z.strictObject({
    /** Shortens every respawn and corpse timer. */
    type: z.literal('skipTime'),
    /** By how much, in milliseconds. */
    durationMs,
  }),
  z.strictObject({
    /** Loads a chunk, or replaces one. */
    type: z.literal('loadChunk'),
    /** The chunk, as `chunkFromHeights` and its like make it. */
    chunk: chunkSchema,
  }),
  z.strictObject({
    /** Opens or shuts a door, ladder or jump of a mesh. */
    type: z.literal('setLink'),
    /** The link's name. */
    name,
    /** Whether creatures may use it. */
    open: z.boolean(),
  }),
  z.strictObject({
    /** Unloads a chunk. */
    type: z.literal('unloadChunk'),
    /** Which one: `[x, z]` in chunks of 32 blocks. */
    chunk: chunkAt,
  }),
  z
    .strictObject({
      /** Changes what it names in a rectangle of the loaded terrain. */
      type: z.literal('patch'),
      ...patchFields,
    })
    .superRefine(checkPatch),
]);

/** What `world.send` takes. */
export type Input = z.input<typeof inputSchema>;
/** The same, checked and copied. The store puts `overLimit` in place of an input that it has no room to hold. */
export type CheckedInput = z.output<typeof inputSchema> | { type: 'overLimit' };
export type InputOf<Type extends CheckedInput['type']> = Extract<CheckedInput, { type: Type }>;
