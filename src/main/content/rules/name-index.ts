import { matchesPattern } from '../../../shared/base/pattern.ts';

const reverse = (text: string): string => text.split('').toReversed().join('');

/** Finds the names that match a pattern without trying them all, unless it both starts and ends with `*`. */
export class NameIndex {
  readonly #names: ReadonlySet<string>;
  readonly #forwards: string[];
  readonly #backwards: string[];
  readonly #answers = new Map<string, readonly string[]>();
  readonly #spend: (work: number) => void;

  /** `spend` hears how many names are about to be tried. */
  constructor(names: ReadonlySet<string>, spend: (work: number) => void) {
    this.#names = names;
    this.#forwards = [...names].toSorted();
    this.#backwards = [...names].map(reverse).toSorted();
    this.#spend = spend;
  }

  matching(pattern: string): readonly string[] {
    if (!pattern.includes('*')) return this.#names.has(pattern) ? [pattern] : [];
    let answer = this.#answers.get(pattern);
    if (!answer) {
      const heads = spanOf(this.#forwards, pattern.slice(0, pattern.indexOf('*')));
      const tails = spanOf(this.#backwards, reverse(pattern.slice(pattern.lastIndexOf('*') + 1)));
      const byHead = heads[1] - heads[0] <= tails[1] - tails[0];
      const candidates = byHead ? this.#forwards.slice(...heads) : this.#backwards.slice(...tails).map(reverse);
      this.#spend(candidates.length);
      answer = candidates.filter((name) => matchesPattern(pattern, name));
      this.#answers.set(pattern, answer);
    }
    return answer;
  }
}

/** The run of a sorted list that starts with `head`. */
function spanOf(sorted: readonly string[], head: string): [from: number, to: number] {
  return [
    countWhile(sorted, (name) => name < head),
    countWhile(sorted, (name) => name < head || name.startsWith(head)),
  ];
}

function countWhile(sorted: readonly string[], holds: (name: string) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(sorted[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
