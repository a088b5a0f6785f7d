import type { Template } from '../../shared/content/compiled.ts';
import { IntentKind, type IntentStream, type ScriptMessage } from '../../shared/jobs/intents.ts';
import { type TaskBuffers, TaskStatus } from '../../shared/jobs/jobs.ts';
import type { ReadableWorld } from '../../shared/jobs/shared-state.ts';
import type { SpawnCondition } from '../../shared/scripting/script-api.ts';
import { describeThrow } from '../../shared/scripting/thrown.ts';
import type { UserCode } from '../../shared/scripting/user-code.ts';
import { askCondition } from '../../shared/spawning/conditions.ts';
import type { Spot } from '../../shared/spawning/gates.ts';
import {
  type Creature,
  PRIVATE_FIRST_WORD,
  PRIVATE_WORDS,
  RECORD_WORDS,
} from '../../shared/tables/creatures/record.ts';

/** What a call needs of the job that makes it. */
interface Caller extends ReadableWorld {
  readonly buffers: TaskBuffers;
  readonly intents: IntentStream;
  readonly me: Creature;
  readonly template: Template;
}

/** Every call of a user's code passes through here: for the watchdog, for faults, and for the determinism check. */
export class UserCalls {
  readonly code: UserCode;
  /** While checking determinism: what each call came to, with the index of its script or condition. */
  trace: [index: number, outcome: string][] | null = null;
  private readonly terrainNames: readonly string[];

  constructor(code: UserCode, terrainNames: readonly string[]) {
    this.code = code;
    this.terrainNames = terrainNames;
  }

  enter({ buffers }: Caller, index: number): void {
    buffers.status[TaskStatus.userCode] = index + 1;
    buffers.status[TaskStatus.heartbeat]++;
  }

  leave({ buffers }: Caller): void {
    buffers.status[TaskStatus.userCode] = 0;
  }

  /** Notes all that a script's turn has changed or asked for. */
  traceTurn({ me, state: { creatures }, template, intents }: Caller, index: number, intentsFrom: number): void {
    if (!this.trace) return;
    const saved = me.slot * RECORD_WORDS + PRIVATE_FIRST_WORD;
    const memory = me.extras + template.spells.length;
    const outcome = [
      creatures.records.words.subarray(saved, saved + PRIVATE_WORDS),
      creatures.extras.values.subarray(memory, memory + template.memory.length),
      intents.words(intentsFrom, intents.end),
    ];
    this.trace.push([index, outcome.join('/')]);
  }

  /** A condition that throws does not allow the spawn. */
  condition(ctx: Caller, name: string, spot: Spot): boolean {
    const index = this.code.indexOf('condition', name);
    let allows = false;
    this.enter(ctx, index);
    try {
      allows = askCondition(ctx, this.terrainNames, this.code.exports[index].value as SpawnCondition, spot);
    } catch (thrown) {
      const report: ScriptMessage = { type: 'fault', name, hook: 'allows', ...describeThrow(thrown) };
      ctx.intents.add(IntentKind.report, 0, 0).text(JSON.stringify(report));
    }
    this.leave(ctx);
    this.trace?.push([index, String(allows)]);
    return allows;
  }
}
