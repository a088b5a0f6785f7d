import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = process.env.TEEMING_DATA ?? fileURLToPath(new URL('../../shared/data', import.meta.url));

/** Other people's maps are not part of the project; docs/performance.md says where to get them. */
export const dataPath = (...parts) => join(ROOT, ...parts);
export const hasData = (name) => existsSync(dataPath(name));

const linesOf = (file) => readFileSync(dataPath('movingai', file), 'utf8').trim().split(/\r?\n/);

/** A Moving AI map as `terrain.rows`. */
export function readMap(name) {
  return linesOf(`${name}.map`)
    .slice(4)
    .map((row) => row.replace(/[^.GS]/g, '#').replace(/[GS]/g, '.'));
}

export function readScenarios(name) {
  return linesOf(`${name}.map.scen`)
    .slice(1)
    .map((line) => {
      const [fromX, fromZ, toX, toZ, length] = line.split(/\s+/).slice(4).map(Number);
      return { from: [fromX, 64, fromZ], to: [toX, 64, toZ], length };
    });
}
