/** Lets a worker import TypeScript when the host runs under tsx, which on Node 20 hooks only the main thread's imports. */
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** `tsx` or `tsx/esm` by name, or the URL that the tsx command gives its loader by. */
const TSX_FLAG = /^(?:--import=)?(tsx(?:\/esm)?|file:.*\/tsx\/dist\/.*)$/;

let isRegistered = false;

export async function shareHostLoader(scriptUrls: readonly string[]): Promise<void> {
  const flags = [...process.execArgv, ...(process.env.NODE_OPTIONS ?? '').split(' ')];
  const loader = flags.map((flag) => TSX_FLAG.exec(flag)?.[1]).find(Boolean);
  if (isRegistered || !loader || scriptUrls.length === 0) return;
  isRegistered = true;
  // tsx is the host's dependency, so it is looked for where the host would find it.
  const places = [loader, join(process.cwd(), 'host.js'), ...scriptUrls, import.meta.url];
  const url = places.map(findTsxApi).find(Boolean);
  if (url) ((await import(/* @vite-ignore */ url)) as { register(): unknown }).register();
}

function findTsxApi(from: string): string | undefined {
  try {
    // Only `require` can resolve from another place, but the CommonJS build of this API cannot find its own hooks.
    return pathToFileURL(createRequire(from).resolve('tsx/esm/api')).href.replace(/\.cjs$/, '.mjs');
  } catch {
    return undefined;
  }
}
