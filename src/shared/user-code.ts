import { byCodeUnit } from './order.ts';
import type { CreatureScript, SpawnCondition } from './script-api.ts';

export const HOOKS = ['onSpawn', 'onUpdate', 'onHit', 'onArrive', 'onDeath'] as const;

export type UserExport = { name: string; module: number } & (
  { kind: 'script'; value: CreatureScript } | { kind: 'condition'; value: SpawnCondition }
);

function kindOf(value: unknown): UserExport['kind'] | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const marked = (value as Record<symbol, UserExport['kind'] | undefined>)[Symbol.for('teeming.kind')];
  if (marked) return marked;
  if ('allows' in value) return 'condition';
  return HOOKS.some((hook) => hook in value) ? 'script' : undefined;
}

/** The scripts and conditions that one module exports, in an order that every thread agrees on. */
export async function importUserModule(url: string, module: number): Promise<UserExport[]> {
  const exported = (await import(/* @vite-ignore */ url)) as Record<string, unknown>;
  // A CommonJS module's exports all arrive under `default`.
  const bundle = typeof exported.default === 'object' && !kindOf(exported.default) ? exported.default : null;
  const entries = [...Object.entries(exported), ...Object.entries(bundle ?? {})];
  const found = new Map<unknown, UserExport>();
  for (const [exportName, value] of entries.toSorted(([a], [b]) => byCodeUnit(a, b))) {
    const kind = kindOf(value);
    if (!kind || (found.has(value) && found.get(value)!.name !== 'default')) continue;
    const name = (value as { name?: string }).name ?? exportName;
    found.set(value, { kind, name, module, value } as UserExport);
  }
  return [...found.values()];
}

/** Users' scripts and conditions, as one thread has loaded them. */
export class UserCode {
  readonly exports: readonly UserExport[];
  private readonly indexes = new Map<string, number>();

  constructor(exports: readonly UserExport[]) {
    this.exports = exports;
    exports.forEach(({ kind, name }, index) => this.indexes.set(`${kind} ${name}`, index));
  }

  static async load(urls: readonly string[]): Promise<UserCode> {
    return new UserCode((await Promise.all(urls.map(importUserModule))).flat());
  }

  /** Its place in `exports`, or -1. */
  indexOf(kind: UserExport['kind'], name: string): number {
    return this.indexes.get(`${kind} ${name}`) ?? -1;
  }

  names(kind: UserExport['kind']): string[] {
    return this.exports.filter((found) => found.kind === kind).map(({ name }) => name);
  }

  script(name: string): CreatureScript | undefined {
    return this.exports[this.indexOf('script', name)]?.value as CreatureScript | undefined;
  }
}

const OWN_FOLDER = new URL('..', import.meta.url).pathname;

/** What was thrown, with the stack cut down to the user's own frames, which are the same on any thread. */
export function describeThrow(thrown: unknown): { message: string; stack: string[] } {
  try {
    if (!(thrown instanceof Error)) return { message: String(thrown), stack: [] };
    const frames = (thrown.stack ?? '').split('\n').filter((line) => /^\s+at /.test(line));
    const isOurs = (frame: string): boolean => frame.includes(OWN_FOLDER) || frame.includes(decodeURI(OWN_FOLDER));
    const theirs = frames.slice(frames.findIndex((frame) => !isOurs(frame) && !frame.includes('<anonymous>)')));
    const end = theirs.findIndex(isOurs);
    return { message: thrown.message, stack: theirs.slice(0, end < 0 ? undefined : end).map((frame) => frame.trim()) };
  } catch {
    return { message: 'a value that cannot be shown as text', stack: [] };
  }
}
