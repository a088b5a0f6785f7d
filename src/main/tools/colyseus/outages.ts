/**
 * Makes Colyseus outlast an outage of Redis. Its Redis client rejects each call after about ten seconds, and Colyseus
 * leaves those rejections unhandled, which ends the process. So here each call waits until Redis is back.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { LocalPresence, matchMaker } from '@colyseus/core';
import { comesWithin } from '../../database/patience.ts';
import type { WorldLogger } from '../../logging/logger.ts';

type Call = (...args: unknown[]) => unknown;

const PROBE_KEY = 'teeming:probe';
const PROBE_EVERY_MS = 1000;
/** Counted in probes and not in time, so that a pause of this process is not taken for an outage. */
const SILENT_PROBES = 3;
const START_MS = 5000;
const SHUTDOWN_MS = 2000;

const isShuttingDown = (): boolean => matchMaker.state === matchMaker.MatchMakerState.SHUTTING_DOWN;
const isOutage = (error: unknown): boolean => (error as Error | undefined)?.name === 'MaxRetriesPerRequestError';

export class OutageGuard {
  /** Whether Redis has been silent for some seconds. */
  isDown = false;
  private readonly logger: WorldLogger;

  constructor(logger: WorldLogger) {
    this.logger = logger;
  }

  /** Rejects if Redis does not answer now. */
  async start(): Promise<void> {
    const { presence, driver } = matchMaker;
    if (presence instanceof LocalPresence) return;
    const repeat = async (call: () => unknown): Promise<unknown> => {
      for (;;) {
        try {
          return await call();
        } catch (error) {
          if (!isOutage(error) || isShuttingDown()) throw error;
        }
      }
    };
    this.wrap(presence, ['publish', 'channels', 'exists', 'hset', 'hgetall', 'hdel', 'hincrbyex'], repeat);
    this.wrap(driver, ['has', 'findByIds', 'persist', 'update', 'remove', 'shutdown'], repeat);
    // The presence keeps its own list of subscriptions, and renews them when it connects.
    this.wrap(presence, ['subscribe', 'unsubscribe'], (call) =>
      Promise.resolve(call()).catch((error: unknown) => (isOutage(error) ? this.probe() : Promise.reject(error))),
    );
    // The driver would remember a failure of these for good, so they do not start during an outage.
    this.wrap(driver, ['query', 'findOne', 'cleanup'], (call) => this.probe().then(call));

    this.isDown = !(await comesWithin(START_MS, this.probe()));
    if (this.isDown) {
      throw new Error(
        `Redis has not answered in ${START_MS / 1000} s. Check that it runs, and the server's address for it.`,
      );
    }
    this.watch();
  }

  private async probe(): Promise<void> {
    await Promise.all([matchMaker.presence.exists(PROBE_KEY), matchMaker.driver.has(PROBE_KEY)]);
  }

  private watch(): void {
    let unanswered = 0;
    const answered = (): void => {
      if (this.isDown) this.logger.info('redisUp', 'Redis answers again');
      [this.isDown, unanswered] = [false, 0];
    };
    const timer = setInterval(() => {
      if (isShuttingDown()) return clearInterval(timer);
      // An error is an answer too, and whoever makes the next real call gets it.
      if (unanswered === 0) this.probe().then(answered, answered);
      if (unanswered++ !== SILENT_PROBES) return;
      this.isDown = true;
      this.logger.error('redisDown', 'Redis does not answer. Those who are in a zone play on, and joins are refused.');
    }, PROBE_EVERY_MS).unref();
  }

  /** A shutdown does not wait for Redis, since it closes the zones only after its first calls. */
  private wrap<Service extends object>(
    service: Service,
    methods: (keyof Service)[],
    run: (call: () => unknown) => Promise<unknown>,
  ): void {
    for (const method of methods) {
      const original = (service[method] as Call | undefined)?.bind(service);
      if (!original) continue;
      (service[method] as Call) = (...args) => {
        const result = run(() => original(...args)).catch((error: unknown) => {
          if (!isShuttingDown()) throw error;
        });
        if (!isShuttingDown()) return result;
        return Promise.race([result, sleep(this.isDown ? 0 : SHUTDOWN_MS, undefined, { ref: false })]);
      };
    }
  }
}
