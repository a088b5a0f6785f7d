import { byCodeUnit } from '../../shared/base/order.ts';
import { HOOKS, type UserCode, type UserExport } from '../../shared/scripting/user-code.ts';
import type { UserCodeFailure } from '../threads/job-source.ts';
import type { EventLog } from './events.ts';

/** Why a script or condition was stopped. Only a clock can tell, so a recording holds these as it does inputs. */
export interface ScriptStop {
  kind: UserExport['kind'];
  name: string;
  /** Null if it was its module's top level. */
  hook: string | null;
  message: string;
}

const keyOf = (kind: UserExport['kind'], name: string): string => `${kind} ${name}`;

/** The scripts and conditions that do not run until a reload. */
export class StoppedScripts {
  /** Goes up with each change. */
  version = 0;
  /** Those of the last tick, in the order of their events. */
  latest: ScriptStop[] = [];
  /** What a replay has read for the next tick. */
  recorded: ScriptStop[] = [];
  private keys = new Set<string>();

  get size(): number {
    return this.keys.size;
  }

  has(kind: UserExport['kind'], name: string): boolean {
    return this.keys.has(keyOf(kind, name));
  }

  /** For the hash and snapshots. */
  list(): string[] {
    return [...this.keys].sort(byCodeUnit);
  }

  replace(keys: Iterable<string>): void {
    this.keys = new Set(keys);
    this.version++;
  }

  beginTick(): void {
    if (this.latest.length === 0 && this.recorded.length === 0) return;
    this.latest = [];
    for (const stop of this.recorded.splice(0)) this.add(stop);
  }

  /** A failure at import stops all that the module exports. */
  stop({ exports }: UserCode, { userCode, hook, message }: UserCodeFailure): void {
    const blamed = userCode > 0 ? [exports[userCode - 1]] : exports.filter(({ module }) => module === -userCode - 1);
    for (const { kind, name } of blamed) {
      this.add({ kind, name, hook: userCode < 0 ? null : kind === 'script' ? HOOKS[hook] : 'allows', message });
    }
  }

  /** Emits one `fault` for each that this tick has stopped, whatever the order in which they were found. */
  report(log: EventLog): void {
    if (this.latest.length === 0) return;
    this.latest.sort((a, b) => byCodeUnit(keyOf(a.kind, a.name), keyOf(b.kind, b.name)));
    for (const { kind, name, hook, message } of this.latest) {
      const action = `the ${kind} was stopped until a reload`;
      log.emit({ type: 'fault', what: kind, script: name, hook, creature: null, message, stack: [], action });
    }
  }

  private add(stop: ScriptStop): void {
    if (this.has(stop.kind, stop.name)) return;
    this.keys.add(keyOf(stop.kind, stop.name));
    this.latest.push(stop);
    this.version++;
  }
}
