import { WorldLogger } from '../../logging/logger.ts';
import type { Options } from '../schema/options.ts';

export function loggerOf({ name, store, logger }: Options): WorldLogger {
  return new WorldLogger(name ?? (typeof store === 'object' ? store.world : 'default'), logger);
}
