/** What the `store` option points at. */
import { resolve } from 'node:path';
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
/** One letter would be a drive. */
const SCHEME = /^\s*([a-z][a-z\d+.-]+):[/a-z]*\//i;

export function isPath(store: string): boolean {
  return store !== IN_MEMORY && !SCHEME.test(store);
}

export function settingsOf(store: NonNullable<Options['store']>): StoreSettings {
  const { url, ...settings } = typeof store === 'string' ? storeSchema.parse({ url: store }) : store;
  return { ...settings, address: addressOf(url) };
}

export function addressOf(store: string): Address {
  if (store === IN_MEMORY) return { kind: 'sqlite', target: store, label: store };
  if (isPath(store)) return { kind: 'sqlite', target: resolve(store), label: resolve(store) };
  if (!/^postgres(ql)?:\/\//i.test(store)) {
    throw new Error(`store: must be the path of a SQLite file, or begin postgres://, not ${SCHEME.exec(store)![1]}:`);
  }
  // pg takes a user with no host, and URL does not.
  const whole = store.replace('@/', '@localhost/');
  const url = URL.canParse(whole) ? new URL(whole) : null;
  // A stray @ means that part of the password has been read as the host, and errors would repeat it.
  if (!url || (url.pathname + url.hash + (url.username ? '' : url.search)).includes('@')) {
    throw new Error('store: is not a valid URL. Percent-encode any @, /, ? or # in its user name and password.');
  }
  const user = url.username ? `${url.username}@` : '';
  return { kind: 'postgres', target: store, label: `${url.protocol}//${user}${url.host}${url.pathname}` };
}
