/** The bots' state. `--save` adds it to the snapshot as a part of its own, which a world passes over. */
import { z } from 'zod';
import { listOf, listParts, type Part, type PartReader } from '../../../files/snapshot-parts.ts';

const number = z.number();
const at = z.tuple([number, number, number]);

const botSchema = z.object({
  key: z.string(),
  /** Its place in the list of posts, or -1. */
  post: z.int(),
  legs: z.object({ at, from: at, route: z.array(at), gone: number }),
  isGrounded: z.boolean(),
  target: number.nullable(),
  shunned: z.array(number),
  diedAt: number.nullable(),
  hurtAt: number.nullable(),
  due: z.object({ swing: number, look: number, chase: number, giveUp: number, hunt: number }),
});

const botsSchema = z.object({
  count: z.int(),
  longSearchAt: number,
  random: z.object({ c: number, s0: number, s1: number, s2: number }),
  bots: z.array(botSchema),
});

export type SavedBot = z.output<typeof botSchema>;
export type SavedBots = z.output<typeof botsSchema>;

export function botParts({ bots, ...data }: SavedBots): Part[] {
  return [{ name: 'botField', data, columns: {} }, ...listParts('bots', bots)];
}

/** Null if there are none, or they are another version's. New bots then take those players over. */
export function readBots(read: PartReader): SavedBots | null {
  const [field] = read<object>('botField');
  return (field && botsSchema.safeParse({ ...field.data, bots: [...listOf(read, 'bots')] }).data) ?? null;
}
