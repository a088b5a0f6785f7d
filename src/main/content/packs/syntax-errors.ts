import { quote } from '../../../shared/base/text.ts';

type Wording = [message: string, fix: string];

/** By jsonc-parser's name for the error. */
const WORDINGS: Record<string, Wording> = {
  InvalidNumberFormat: ['this is not a number', 'Write it like 12 or 0.5.'],
  UnexpectedEndOfNumber: ['this number is cut short', 'Write it like 12 or 0.5.'],
  PropertyNameExpected: ['a key was expected here', 'Put keys in double quotes, and check the commas before this.'],
  ValueExpected: ['a value was expected here', 'Add the value, or remove the extra comma.'],
  ColonExpected: ['a colon was expected here', 'Put one between the key and its value.'],
  CommaExpected: ['a comma was expected before this', 'Add the comma, or the bracket that closes what came before.'],
  CloseBraceExpected: ['an object is never closed', 'Add the missing }.'],
  CloseBracketExpected: ['a list is never closed', 'Add the missing ].'],
  EndOfFileExpected: [
    'there is more after the end of the object',
    'Keep one object in a file, and check its brackets.',
  ],
  UnexpectedEndOfComment: ['a comment is never closed', 'Add the missing */.'],
  UnexpectedEndOfString: ['a text is not closed on its line', 'Add the missing double quote.'],
  InvalidUnicode: ['\\u needs four hex digits after it', 'In a path, use / or \\\\.'],
  InvalidEscapeCharacter: ['a text has a backslash that escapes nothing', 'In a path, use / or \\\\.'],
  InvalidCharacter: ['a text holds a tab or another control character', 'Remove it, or escape it, as \\t.'],
};

/** Says what is wrong with the token at which parsing stopped. */
export function wordSyntaxError(name: string, token: string, text: string): Wording {
  if (text.trim() === '') return ['the file is empty', 'Write a JSON object in it, or delete it.'];
  if (token === '' && name === 'ValueExpected') return ['the file ends too soon', 'Check that all of it was saved.'];
  if (name !== 'InvalidSymbol') return WORDINGS[name] ?? ['this is not JSON', 'Check the brackets and commas.'];
  const invisible = /[\p{Z}\p{C}]/u.exec(token)?.[0].codePointAt(0);
  if (invisible !== undefined) {
    const code = invisible.toString(16).toUpperCase().padStart(4, '0');
    return [`an invisible character, U+${code}, is here`, 'Replace it with an ordinary space.'];
  }
  return [`${quote(token)} is not JSON`, symbolFix(token)];
}

function symbolFix(token: string): string {
  if (token.startsWith('```')) return 'Remove the lines of backticks around the JSON.';
  if (/^[“”„‘’«'`]/.test(token)) return 'Use straight double quotes.';
  if (/^(true|false|null)$/i.test(token)) return `Write ${token.toLowerCase()}, in small letters.`;
  if (token.startsWith('#')) return 'Start a comment with //.';
  if (/^[<=>]{7}/.test(token)) return 'Resolve the merge conflict.';
  if (/^([+.−–-]|NaN|Infinity)/.test(token)) return 'Write a number like 12, -3 or 0.5.';
  return 'Put keys and text in double quotes.';
}
