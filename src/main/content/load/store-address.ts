/** What the `store` option points at. */
import { resolve } from 'node:path';
import { unescape } from 'node:querystring';
import type { z } from 'zod';
import { type Options, storeSchema } from '../schema/options.ts';

export interface Address {
  kind: 'sqlite' | 'postgres';
  /** A path or a URL, which may hold a password. */
  target: string;
  /** The same, safe to print. */
  label: string;
}

export interface StoreSettings extends Omit<z.output<typeof storeSchema>, 'url'> {
  address: Address;
}

export const IN_MEMORY = ':memory:';
const POSTGRES = /^postgres(ql)?:\/\//i;
const EITHER = 'must be the path of a SQLite file, or begin postgres://';

const PASSWORD_SETTING = /(^|[^a-z]|ssl|pg)(password|passwd|pwd)["']?\s*[=:]/i;
/** `user:password@host`, also once it has been joined to a folder. One letter and a slash would be a drive. */
const CREDENTIALS = /:[^/\\]*@|^(?![a-z]:[/\\])[^/\\]*:(?!\/\/\/).*@|:\/+[^/]*:.*@|%3a%2f%2f/is;
const KNOWN_SCHEME =
  /^(file|sqlite\d?|libsql|jdbc|odbc|pg|pgsql|psql|postgres|postgresql|mysql|mariadb|mssql|sqlserver|mongodb|redis|https?)(\+\w+)?:/i;

/** What is no path, though a file could be given that name. No reason repeats the text, which may hold a password. */
const MISTAKES: [pattern: RegExp, reason: string][] = [
  [/^\s|\s$|\p{Cc}|^\ufeff/u, 'has a space at one end, or a control character. Remove it.'],
  [/^["'`<\u2018\u201c]|["'`>\u2019\u201d]$/, 'is in quotes. Remove them.'],
  [/^jdbc:/i, `${EITHER}. Leave out jdbc:`],
  [/^(file|sqlite\d?):/i, `${EITHER}. For SQLite, give the path alone.`],
  [/^(\$\{?\w+\}?|%\w+%)$/, 'is the name of a variable, and not its value.'],
  [/^:memory:?$|^:memory:\?/i, `must be exactly ${IN_MEMORY} to keep nothing.`],
  [/^-(-|$)/, `${EITHER}. Put ./ before a file name that begins with a dash.`],
  [
    /^\{|(^|[\s;])(host|hostaddr|port|dbname|user|service|sslmode|server|database|data source|dsn|uid)\s*=|\?\w+=/i,
    `${EITHER}. Write its settings as postgres://user:password@host:port/database.`,
  ],
  // A scheme with its slashes, a host with its port, or a URL that has been joined to a folder.
  [/^[^/\\]{2,}:[/\\]|^([\w.-]+|\[[\da-f:]+\]):\d+(\/|$)|^postgres(ql)?\/\/|[/\\]postgres(ql)?:[/\\]/i, `${EITHER}.`],
];

/** Such text is never printed, and never becomes the name of a file. */
export function mayHoldPassword(text: string): boolean {
  return PASSWORD_SETTING.test(text) || CREDENTIALS.test(text);
}

export function isPath(store: string): boolean {
  return store !== IN_MEMORY && whyNoPath(store) === undefined;
}

function whyNoPath(store: string): string | undefined {
  const reason = MISTAKES.find(([pattern]) => pattern.test(store))?.[1];
  const scheme = KNOWN_SCHEME.exec(store)?.[1];
  if (scheme && !/^(jdbc|file|sqlite|postgres)/i.test(scheme)) return `${EITHER}, not ${scheme}:`;
  return reason ?? (scheme || mayHoldPassword(store) ? `${EITHER}.` : undefined);
}

export function settingsOf(store: NonNullable<Options['store']>): StoreSettings {
  const { url, ...settings } = typeof store === 'string' ? storeSchema.parse({ url: store }) : store;
  return { ...settings, address: addressOf(url) };
}

export function addressOf(store: string): Address {
  if (store === IN_MEMORY) return { kind: 'sqlite', target: store, label: store };
  if (POSTGRES.test(store)) return { kind: 'postgres', target: store.trimEnd(), label: labelOf(store.trimEnd()) };
  const reason = whyNoPath(store);
  if (reason) throw new Error(`store: ${reason}`);
  return { kind: 'sqlite', target: resolve(store), label: resolve(store) };
}

/** It refuses a URL whose password would be read as another part, since the server's errors repeat those. */
function labelOf(store: string): string {
  // pg takes a user with no host, and URL does not.
  const whole = store.replace('@/', '@localhost/');
  const url = URL.canParse(whole) ? new URL(whole) : null;
  if (!url || hasStrayAt(url)) {
    throw new Error('store: is not a valid URL. Percent-encode any @, /, ? or # in its user name and password.');
  }
  const values = [...url.searchParams].flatMap(([key, value]) => (key.endsWith('password') ? [] : [value]));
  const parts = [url.username, url.hostname, url.pathname].map((part) => unescape(part));
  if (
    parts[0].includes(':') ||
    [...parts, ...values].some((part) => PASSWORD_SETTING.test(part) || part.includes('://'))
  ) {
    throw new Error('store: has its password in the wrong place. Write postgres://user:password@host/database.');
  }
  const user = url.username ? `${url.username}@` : '';
  return `${url.protocol}//${user}${url.host}${url.pathname}`;
}

/** Then part of the password has been read as the host. Only the value of a setting may hold one. */
function hasStrayAt({ username, port, pathname, search, searchParams, hash }: URL): boolean {
  const isDoubtful =
    pathname === ''
      ? username !== '' || port !== ''
      : username === '' && !/^\?(\w+=[^&@]*&)*(user|password)=/.test(search);
  return [pathname, hash, ...searchParams.keys(), isDoubtful ? search : ''].some((part) => part.includes('@'));
}
