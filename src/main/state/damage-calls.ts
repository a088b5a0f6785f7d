/** What the `damage` function said of a blow, or the message that it threw. */
export type DamageAnswer = number | { amount: number; threat?: number | undefined; tag?: string | undefined };
export type RecordedAnswer = DamageAnswer | string;

/** The calls of the `damage` function on one tick. */
export class DamageCalls {
  tick = 0;
  count = 0;
  /** A recorder sets this to the tick whose answers it wants. */
  recordedTick = 0;
  answers: RecordedAnswer[] = [];
}
