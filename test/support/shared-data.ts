import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Other people's data, which is not in the repository. docs/sources.md says where to get it. */
const root = resolve(process.env.TEEMING_DATA ?? fileURLToPath(new URL('../../../shared/data', import.meta.url)));

export function dataPath(...parts: string[]): string {
  return join(root, ...parts);
}

/** Whether a data set is here. Tests that need one use `describe.skipIf(!hasData(name))`. */
export function hasData(name: string): boolean {
  const isHere = existsSync(dataPath(name));
  // A skip in CI would pass for a test that ran.
  if (!isHere && process.env.CI) throw new Error(`CI needs ${dataPath(name)}; see docs/sources.md`);
  return isHere;
}

/** The text of the page that describes the rule format, with its four examples. */
export const RULE_PAGE = '../sources/npc-spawn-rules.txt';
