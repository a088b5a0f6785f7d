import { z } from 'zod';
import { MAX_JSON_DEPTH } from '../../shared/json.ts';
import { LIMITS } from '../../shared/limits.ts';
import { siteSchema } from './director.ts';
import { day, durationMs, exactlyOne, experience, hour, name, points, position } from './fields.ts';
import { jsonOf } from './json.ts';
import { placedRuleSchema, spawnPointSchema } from './placed.ts';
import { checkPatch, chunkAt, chunkSchema, patchFields } from './terrain.ts';

const player = name;
const creatureId = z.int().min(1);
const creature = z.union([creatureId, z.strictObject({ source: name })]);
const shift = z.number().min(-LIMITS.radius).max(LIMITS.radius);
const actor = z.union([player, creatureId]);

export const inputSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('join'),
    player,
    at: position,
    team: name.optional(),
    class: name.optional(),
    level: z.int().min(1).optional(),
    experience: experience.optional(),
    health: points.min(1).optional(),
  }),
  z.strictObject({ type: z.literal('leave'), player }),
  z.strictObject({ type: z.literal('die'), player }),
  z.strictObject({ type: z.literal('move'), player, at: position }),
  z.strictObject({ type: z.literal('revive'), player, at: position }),
  z.strictObject({
    type: z.literal('setPlayer'),
    player,
    targetable: z.boolean().optional(),
    team: name.nullable().optional(),
    maxHealth: points.min(1).optional(),
  }),
  z.strictObject({ type: z.literal('grantExperience'), player, amount: experience }),
  z
    .strictObject({
      type: z.literal('hit'),
      creature: creature.optional(),
      player: player.optional(),
      damage: z.int().min(0),
      by: actor.optional(),
      threat: z.number().min(0).max(Number.MAX_SAFE_INTEGER).optional(),
    })
    .superRefine(exactlyOne('creature', 'player')),
  z.strictObject({ type: z.literal('kill'), creature, by: actor.optional() }),
  z.strictObject({ type: z.literal('despawn'), creature }),
  z
    .strictObject({
      type: z.literal('heal'),
      creature: creature.optional(),
      player: player.optional(),
      amount: z.int().min(0),
    })
    .superRefine(exactlyOne('creature', 'player')),
  z.strictObject({
    type: z.literal('spawn'),
    template: name,
    at: position,
    name: name.optional(),
    owner: player.optional(),
  }),
  z.strictObject({ type: z.literal('taunt'), creature, by: actor, durationMs }),
  z
    .strictObject({
      type: z.literal('control'),
      creature,
      durationMs,
      stun: z.literal(true).optional(),
      speedFactor: z.number().min(0).max(10).optional(),
    })
    .superRefine(exactlyOne('stun', 'speedFactor')),
  z.strictObject({ type: z.literal('push'), creature, offset: z.tuple([shift, shift, shift]) }),
  z.strictObject({
    type: z.literal('publish'),
    key: name,
    value: jsonOf<z.core.util.JSONType>(MAX_JSON_DEPTH).optional(),
  }),
  z
    .strictObject({
      type: z.literal('place'),
      spawnPoint: spawnPointSchema.optional(),
      marker: placedRuleSchema.optional(),
      beacon: placedRuleSchema.optional(),
      suppressor: placedRuleSchema.optional(),
      site: z.optional(siteSchema),
      respawnInMs: z.array(durationMs).optional(),
    })
    .superRefine(exactlyOne('spawnPoint', 'marker', 'beacon', 'suppressor', 'site'))
    .refine((input) => !input.respawnInMs || input.spawnPoint || input.marker, {
      path: ['respawnInMs'],
      message: 'goes with spawnPoint or marker',
    }),
  z.strictObject({ type: z.literal('trigger'), name }),
  z.strictObject({ type: z.literal('remove'), name }),
  z.strictObject({ type: z.literal('setClock'), hour, day: day.optional() }),
  z.strictObject({ type: z.literal('skipTime'), durationMs }),
  z.strictObject({ type: z.literal('loadChunk'), chunk: chunkSchema }),
  z.strictObject({ type: z.literal('unloadChunk'), chunk: chunkAt }),
  z.strictObject({ type: z.literal('patch'), ...patchFields }).superRefine(checkPatch),
]);

/** What `world.send` takes. */
export type Input = z.input<typeof inputSchema>;
/** The same, checked and copied. The store puts `overLimit` in place of an input that it has no room to hold. */
export type CheckedInput = z.output<typeof inputSchema> | { type: 'overLimit' };
export type InputOf<Type extends CheckedInput['type']> = Extract<CheckedInput, { type: Type }>;
