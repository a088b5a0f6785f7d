import { logger, type Server } from '@colyseus/core';
import { ContentError } from '../../content/problems/problem.ts';
import { checkArgument } from '../../content/schema/check-input.ts';
import { loadWithStore } from '../../database/content.ts';
import type { WorkerPool } from '../../world/api.ts';
import { createPool } from '../../world/create-pool.ts';
import { worldOptionsOf, type ZonesOptions, zonesSchema } from './options.ts';
import { watchZones } from './ownership.ts';
import { roomClassFor } from './room.ts';

let poolOfProcess: WorkerPool | undefined;

/**
 * Defines a room for each zone. Call it with the same zones in every process, before `server.listen`. Bad options
 * reject with a `TypeError`, and a bad world with a `ContentError`.
 */
export async function defineZones(server: Server, options: ZonesOptions): Promise<void> {
  if (typeof server?.define !== 'function') throw new TypeError('server: must be a Colyseus Server');
  const settings = checkArgument(zonesSchema, options, 'options');
  settings.pool ??= poolOfProcess ??= createPool();
  const names = Object.keys(settings.zones);
  // Now, and not when the first player comes.
  for (const name of names) {
    await loadWithStore(worldOptionsOf(settings, name)).catch((error: unknown) => {
      if (error instanceof ContentError) error.message = `In the zone ${name}: ${error.message}`;
      throw error;
    });
  }
  const { onError = (error, zone) => logger.error(`Zone ${zone}:`, error) } = settings;
  function report(error: unknown, zone: string): void {
    new Promise((resolve) => resolve(onError(error, zone))).catch((thrown: unknown) => logger.error(thrown, error));
  }
  const room = roomClassFor(settings, report);
  for (const name of names) server.define(name, room);
  watchZones(names, settings.checkEveryMs, report);
}
