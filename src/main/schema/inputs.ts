import { z } from 'zod';
import { day, durationMs, experience, hour, name, points, position } from './fields.ts';
import { placedRuleSchema, spawnPointSchema } from './placed.ts';
import { checkPatch, chunkAt, chunkSchema, patchFields } from './terrain.ts';

const player = name;
const creatureId = z.int().min(1);
const creature = z.union([creatureId, z.strictObject({ source: name })]);
const actor = z.union([player, creatureId]);

function exactlyOne(...keys: string[]): (input: Record<string, unknown>, context: z.RefinementCtx) => void {
  return (input, context) => {
    const given = keys.filter((key) => input[key] !== undefined);
    if (given.length === 1) return;
    context.addIssue({
      code: 'custom',
      path: [given[1] ?? keys[0]],
      message: `give exactly one of ${keys.join(', ')}`,
    });
  };
}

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
  z.strictObject({ type: z.literal('spawn'), template: name, at: position, name: name.optional() }),
  z
    .strictObject({
      type: z.literal('place'),
      spawnPoint: spawnPointSchema.optional(),
      marker: placedRuleSchema.optional(),
      beacon: placedRuleSchema.optional(),
      suppressor: placedRuleSchema.optional(),
    })
    .superRefine(exactlyOne('spawnPoint', 'marker', 'beacon', 'suppressor')),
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
/** The same, checked and copied. */
export type CheckedInput = z.output<typeof inputSchema>;
export type InputOf<Type extends CheckedInput['type']> = Extract<CheckedInput, { type: Type }>;
