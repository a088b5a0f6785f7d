/** A name may be any string, but a database holds neither NUL nor half a surrogate pair, nor a very long key. */
import { createHash } from 'node:crypto';

/** Unicode keeps this one for a program's own use. */
const ESCAPE = '\uffff';
/** PostgreSQL indexes 2,704 bytes, which must hold a world's name too. */
const MAX_KEY_LENGTH = 300;

/** Ordinary text is unchanged. */
export function toText(name: string): string {
  // oxlint-disable-next-line no-control-regex
  return name.replace(/[\0\uffff\p{Surrogate}]/gu, (unit) => ESCAPE + unit.charCodeAt(0).toString(16).padStart(4, '0'));
}

export function fromText(text: string): string {
  return text.replace(/\uffff([\da-f]{4})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** For a name that is only ever looked up. A long one is cut, and ends in its digest. */
export function toKey(name: string): string {
  const text = toText(name);
  if (text.length <= MAX_KEY_LENGTH) return text;
  return `${toText(name.slice(0, 40))}${ESCAPE}#${createHash('sha256').update(text).digest('hex')}`;
}
