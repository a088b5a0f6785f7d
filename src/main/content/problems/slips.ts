import { distance } from 'fastest-levenshtein';

/** Keeps thousands of unknown names, among thousands of known ones, from costing their product. */
const COMPARISONS = 2_000_000;
const LONGEST_COMPARED = 100;

const sorted = (text: string): string => text.split('').toSorted().join('');
const withoutDigits = (text: string): string => text.replace(/\d/g, '');

/**
 * Finds the known name that a word is one slip away from: letter case, one letter, or two letters swapped.
 * It is for names that may well be the game's, where a looser match would accuse good ones.
 */
export function slipFinder(known: Iterable<string>): (word: string) => string | undefined {
  const names = [...known].toSorted();
  const answers = new Map<string, string | undefined>();
  return (word) => {
    if (!answers.has(word) && word.length <= LONGEST_COMPARED && answers.size * names.length < COMPARISONS) {
      const folded = word.toLowerCase();
      answers.set(
        word,
        names.find((name) => Math.abs(name.length - word.length) < 2 && isSlip(folded, name.toLowerCase())),
      );
    }
    return answers.get(word);
  };
}

function isSlip(a: string, b: string): boolean {
  const edits = distance(a, b);
  if (edits === 0 || edits > 2) return edits === 0;
  // `Tier1` is no slip for `Tier2`.
  return withoutDigits(a) !== withoutDigits(b) && (edits === 1 || sorted(a) === sorted(b));
}
