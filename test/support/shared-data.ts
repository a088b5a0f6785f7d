import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../../../shared', import.meta.url));

/** A path inside the folder of outside data that may lie beside the checkout. */
export function sharedPath(...parts: string[]): string {
  return join(root, ...parts);
}

/** Whether that data is here. Tests that need it use `describe.skipIf(!hasShared)`. */
export const hasShared = existsSync(sharedPath('data'));

// A skip in CI would pass for a test that ran.
if (!hasShared && process.env.CI) throw new Error(`CI needs the outside data in ${root}`);
