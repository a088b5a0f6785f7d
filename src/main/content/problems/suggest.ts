import { distance } from 'fastest-levenshtein';
import { quote } from '../../../shared/base/text.ts';

const LONGEST_COMPARED = 100;
/** Keeps thousands of unknown names, among thousands of known ones, from costing their product. */
const COMPARISONS = 500_000;

/** The known name that `word` is most likely a typo of, if any is close. */
function nearest(word: string, known: Iterable<string>): string | undefined {
  if (word.length > LONGEST_COMPARED) return undefined;
  const folded = word.toLowerCase();
  let best: string | undefined;
  let bestScore = Infinity;
  for (const candidate of known) {
    const other = candidate.toLowerCase();
    const score = distance(folded, other);
    const close = score <= Math.max(word.length < 4 ? 1 : 2, word.length / 3) || extendsIt(folded, other);
    if (close && score < bestScore) [best, bestScore] = [candidate, score];
  }
  return best;
}

/** `respawnTime` for `respawnTimerMs`, or `damage` for `attackDamage`. */
function extendsIt(a: string, b: string): boolean {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  return short.length >= 4 && short.length * 2.5 >= long.length && long.includes(short);
}

export function didYouMean(word: string, known: Iterable<string>): string | null {
  const found = nearest(word, known);
  return found === undefined ? null : `Did you mean ${quote(found)}?`;
}

/** Finds the known name that a word is nearly sure to be a slip for. `Tier2` is no slip for `Tier1`. */
export function typoFinder(known: Iterable<string>): (word: string) => string | undefined {
  const letters = (name: string): string => name.replace(/\d/g, '');
  const names = [...known].toSorted();
  const answers = new Map<string, string | undefined>();
  return (word) => {
    if (!answers.has(word) && word.length <= LONGEST_COMPARED && answers.size * names.length < COMPARISONS) {
      const folded = word.toLowerCase();
      answers.set(
        word,
        names.find((name) => isSlip(folded, name.toLowerCase()) && letters(name) !== letters(word)),
      );
    }
    return answers.get(word);
  };
}

function isSlip(word: string, name: string): boolean {
  const sorted = (text: string): string => text.split('').toSorted().join('');
  const edits = distance(word, name);
  const isSwap = edits === 2 && word.length > 3 && sorted(word) === sorted(name);
  return isSwap || edits <= (word.length < 5 ? 0 : word.length < 10 ? 1 : 2);
}

/** Makes fixes for unknown names: the nearest known name where there is one, and then the advice. */
export function suggester(known: Iterable<string>): (word: string, advice: string) => string {
  const names = [...known].toSorted();
  const answers = new Map<string, string | null>();
  return (word, advice) => {
    if (!answers.has(word) && answers.size * names.length < COMPARISONS) answers.set(word, didYouMean(word, names));
    const guess = answers.get(word);
    return guess ? `${guess} If not, ${advice[0].toLowerCase()}${advice.slice(1)}` : advice;
  };
}
