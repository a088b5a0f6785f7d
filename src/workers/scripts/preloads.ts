import { createRequire } from 'node:module';
import { isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Preload } from '../../shared/scripting/user-code.ts';

/** Runs some of the host's preloads on this worker, which started without them. Node runs each only once. */
export async function runPreloads(preloads: readonly Preload[]): Promise<void> {
  for (const { specifier, isRequired } of preloads) {
    if (isRequired) createRequire(join(process.cwd(), 'host.js'))(specifier);
    else await import(/* @vite-ignore */ urlOf(specifier));
  }
}

/** Node looks from the working directory, but only `require` can resolve a package from another place. */
function urlOf(specifier: string): string {
  if (specifier.startsWith('.') || isAbsolute(specifier)) return pathToFileURL(specifier).href;
  try {
    return import.meta.resolve(specifier);
  } catch {
    return pathToFileURL(createRequire(join(process.cwd(), 'host.js')).resolve(specifier)).href;
  }
}
