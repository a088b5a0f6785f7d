import { byCodeUnit } from '../base/order.ts';
import type { CreatureScript, SpawnCondition } from './script-api.ts';

export const HOOKS = [
  'onSpawn',
  'onUpdate',
  'onHit',
  'onArrive',
  'onDeath',
  'onMessage',
  'onEngage',
  'onReset',
  'onAttack',
  'onNotice',
] as const;

export type UserExport = { name: string; module: number } & (
  { kind: 'script'; value: CreatureScript } | { kind: 'condition'; value: SpawnCondition }
);

export type ListedExport = Omit<UserExport, 'value'> & { isStopped: boolean };

/** A module that the host's `--import` or `--require` names. */
export interface Preload {
  specifier: string;
  isRequired: boolean;
}

/** What runs in place of one that has been stopped. */
export const STOPPED = { script: {}, condition: { allows: () => false } } satisfies {
  script: CreatureScript;
  condition: SpawnCondition;
};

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
    if (!kind || exportName === 'module.exports' || (found.has(value) && found.get(value)!.name !== 'default'))
      continue;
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

  /** Imports each module that has an export which is not stopped. `onImport` is told which is next. */
  static async load(
    urls: readonly string[],
    listed: readonly ListedExport[],
    onImport: (module: number) => void,
  ): Promise<UserCode> {
    const exports: UserExport[] = [];
    // In turn, as on the main thread: a CommonJS module cannot require what another is still importing.
    for (const [index, url] of urls.entries()) {
      const wanted = listed.filter(({ module, isStopped }) => module === index && !isStopped);
      if (wanted.length === 0) continue;
      onImport(index);
      const found = new UserCode(await importUserModule(url, index));
      const lost = wanted.find(({ kind, name }) => found.indexOf(kind, name) < 0);
      if (lost) throw new Error(`its module no longer exports the ${lost.kind} "${lost.name}"`);
      exports.push(...found.exports);
    }
    return new UserCode(exports).select(listed);
  }

  /** The listed exports, in that order, with a stand-in for each that is stopped. */
  select(listed: readonly ListedExport[]): UserCode {
    return new UserCode(
      listed.map(({ isStopped, ...each }) =>
        isStopped
          ? ({ ...each, value: STOPPED[each.kind] } as UserExport)
          : this.exports[this.indexOf(each.kind, each.name)],
      ),
    );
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
