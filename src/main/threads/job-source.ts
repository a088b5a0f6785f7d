import type { Memory } from '../../shared/base/memory.ts';
import type { Moment } from '../../shared/base/time.ts';
import type { JobBoard, TaskBuffers } from '../../shared/jobs/jobs.ts';
import type { Task, TaskResult, WorkerSetup } from '../../shared/jobs/protocol.ts';
import type { WorldLogger } from '../logging/logger.ts';
import type { Timeouts } from './watchdog.ts';
import type { Workers } from './workers.ts';

/** All that the thread pool knows of a world. */
export interface JobSource {
  readonly threads: number | 'auto';
  /** Those of its `pool` option. */
  readonly workers: Workers | undefined;
  readonly timeouts: Timeouts;
  readonly hasUserCode: boolean;
  readonly logger: WorldLogger;
  readonly moment: Moment;
  readonly state: {
    readonly jobs: JobBoard;
    readonly taskBuffers: readonly TaskBuffers[];
    readonly memory: Memory;
    refresh(): void;
  };
  /** Its `version` goes up whenever workers need it again. */
  setup(): WorkerSetup;
  runInline(task: Task): TaskResult;
  /** Names a `TaskStatus.userCode`, as in `script "sentry"`. */
  nameOf(userCode: number): string;
}

/** Users' code that never returned, or that keeps ending its worker. */
export interface UserCodeFailure {
  /** As in `TaskStatus`. */
  userCode: number;
  hook: number;
  message: string;
}
