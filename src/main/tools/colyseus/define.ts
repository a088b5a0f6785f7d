// As a namespace, so that an older Colyseus gets a clear error and not a missing export.
import * as colyseus from '@colyseus/core';
import { messageOf } from '../../../shared/base/text.ts';
import { ContentError } from '../../content/problems/problem.ts';
import { checkArgument } from '../../content/schema/check-input.ts';
import { loadWithStore } from '../../database/content.ts';
import { lineOf, type Logger, WorldLogger } from '../../logging/logger.ts';
import type { WorkerPool } from '../../world/api.ts';
import { createPool } from '../../world/create-pool.ts';
import type { ZoneDefinition } from './definition.ts';
import { useDirectoryFor } from './directory.ts';
import { limitJoinRequests } from './join-requests.ts';
import { worldOptionsOf, type ZonesOptions, zonesSchema } from './options.ts';
import { OutageGuard } from './outages.ts';
import { watchZone } from './ownership.ts';
import { defineRoom } from './room.ts';

const toColyseus: Logger = {
  info: (fields, message) => colyseus.logger.info(lineOf(fields, message)),
  warn: (fields, message) => colyseus.logger.warn(lineOf(fields, message)),
  error: (fields, message) => colyseus.logger.error(lineOf(fields, message)),
};

/** What all the zones of one server share. */
interface Host {
  zones: Set<string>;
  redis: OutageGuard;
}

const hosts = new WeakMap<colyseus.Server, Promise<Host>>();
let poolOfProcess: WorkerPool | undefined;

async function prepare(server: colyseus.Server, logger: Logger): Promise<Host> {
  server.router = limitJoinRequests(server.router ?? colyseus.createRouter({}));
  await colyseus.matchMaker.onReady.promise;
  const host = { zones: new Set<string>(), redis: new OutageGuard(new WorldLogger('zones', logger)) };
  await host.redis.start();
  useDirectoryFor(host.zones);
  return host;
}

/**
 * Defines a room for each zone. Call it with the same zones in every process, before `server.listen`. Bad options
 * reject with a `TypeError`, and a bad world with a `ContentError`. It also rejects if Redis or the store does not answer.
 */
export async function defineZones(server: colyseus.Server, options: ZonesOptions): Promise<void> {
  if (!('findRoomsByIds' in colyseus.matchMaker))
    throw new Error('teeming/colyseus needs @colyseus/core 0.18 or later');
  if (typeof server?.define !== 'function') throw new TypeError('server: must be a Colyseus Server');
  const settings = checkArgument(zonesSchema, options, 'options');
  settings.logger ??= toColyseus;
  if (!hosts.has(server)) hosts.set(server, prepare(server, settings.logger));
  const { zones, redis } = await hosts.get(server)!;
  settings.pool ??= poolOfProcess ??= createPool();
  const names = Object.keys(settings.zones);
  // Now, and not when the first player comes.
  for (const name of names) {
    await loadWithStore(worldOptionsOf(settings, name)).catch((error: unknown) => {
      if (error instanceof ContentError) error.message = `In the zone ${name}: ${error.message}`;
      throw error;
    });
  }
  for (const name of names) {
    const logger = new WorldLogger(name, settings.zones[name].world.logger ?? settings.logger);
    const tellGame = (error: unknown): void => {
      new Promise((resolve) => resolve(settings.onError?.(error, name))).catch((err: unknown) =>
        logger.warn('zoneError', `onError failed: ${messageOf(err)}`, { err }),
      );
    };
    const report = (err: unknown): void => {
      const text = (err instanceof Error && err.stack?.replace(/\n\s+at /g, ' at ')) || messageOf(err);
      logger.warn('zoneError', text, { err }, messageOf(err));
      tellGame(err);
    };
    const definition: ZoneDefinition = { name, settings, redis, logger, report, tellGame };
    zones.add(name);
    defineRoom(server, definition);
    watchZone(name, settings.checkEveryMs, report);
  }
}
