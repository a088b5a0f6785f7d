/** What the commands share about packs. */
import { NO_SIGN, type PackReading } from '../../content/packs/dialects.ts';
import type { WorldOptions } from '../../world/api.ts';

/** `--assets`: puts these packs before those of the options. */
export function withEarlierPacks(options: WorldOptions, earlier: string[] | undefined): WorldOptions {
  return earlier ? { ...options, assets: [...earlier, ...[options.assets ?? []].flat()] } : options;
}

/** Says in which dialect a pack was read, and why. */
export function describeReading({ path, dialect, reason }: PackReading): string {
  const advice = reason === NO_SIGN.reason ? ' If it is made for the game, use --dialect game.' : '';
  return `${path} is read in the ${dialect} dialect, as ${reason}.${advice}`;
}
