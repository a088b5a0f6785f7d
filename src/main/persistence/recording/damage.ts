import type { DamageFunction } from '../../content/schema/effects.ts';
import type { RecordedAnswer } from '../../state/damage-calls.ts';

/** Stands in for the `damage` function of a recorded world, and says what that one said. */
export class RecordedDamage {
  private answers: readonly RecordedAnswer[] = [];
  private next = 0;

  readonly formula: DamageFunction = ({ amount }) => {
    // A replay that asks more often has gone astray, which its events will show.
    const answer = this.answers[this.next++] ?? amount;
    if (typeof answer === 'string') throw new Error(answer);
    return answer;
  };

  beginTick(answers: readonly RecordedAnswer[] = []): void {
    this.answers = answers;
    this.next = 0;
  }
}
