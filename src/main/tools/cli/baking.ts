import { isFields } from '../../content/schema/introspect.ts';
import type { WorldOptions } from '../../content/schema/options.ts';
import { barOf, ERASE_LINE, isTerminal, REDRAW_MS } from './terminal.ts';

/** Off a terminal, a bake that lasts reports this often. */
const QUIET_MS = 5000;

/** The same options, whose mesh shows its bake on stderr. */
export function withBakeProgress(options: WorldOptions): WorldOptions {
  const { terrain } = options;
  const mesh = typeof terrain?.mesh === 'string' && terrain.mesh !== '' ? { file: terrain.mesh } : terrain?.mesh;
  if (!isFields(mesh)) return options;
  const redraws = isTerminal(process.stderr);
  let shownAt = 0;
  function onProgress(share: number): void {
    if (share > 0 && share < 1 && performance.now() - shownAt < (redraws ? REDRAW_MS : QUIET_MS)) return;
    shownAt = performance.now();
    const percent = `${Math.floor(share * 100)}%`;
    if (redraws) process.stderr.write(ERASE_LINE + (share < 1 ? `Baking the mesh ${barOf(share)} ${percent}` : ''));
    else process.stderr.write(`Baking the mesh: ${percent}\n`);
  }
  return { ...options, terrain: { ...terrain, mesh: { ...mesh, onProgress } } };
}
