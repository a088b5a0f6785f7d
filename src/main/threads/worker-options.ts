/** The flags and environment that every thread of this package starts with. */
import type { Preload } from '../../shared/scripting/user-code.ts';

interface Flag {
  name: string;
  value: string | undefined;
}

const PRELOAD_FLAG = /^(--import|--require|-r)$/;
const TAKES_VALUE = /^(--import|--require|-r|--(experimental-)?loader|--conditions|-C)$/;
/** tsx, by name or by the paths that its command gives, and Yarn's Plug'n'Play. */
const MODULE_LOADER = /^tsx(\/|$)|[\\/]tsx[\\/]dist[\\/]|\.pnp\.c?js$/;

/** A worker's own list of flags may not hold those of the whole process, so it gets only those that affect modules. */
const MODULE_FLAG =
  /^(--(experimental-)?loader|--conditions|-C|--enable-source-maps|--preserve-symlinks|--no-warnings|--no-deprecation|--(no-)?experimental-(strip-types|transform-types|require-module|detect-module|wasm-modules|import-meta-resolve))$/;

/**
 * A worker would run the host's preloads again, and one that opens a port would then keep it from starting. So workers
 * start without them, apart from the module loaders that this package itself may need.
 */
export function workerOptions(): { execArgv?: string[]; env?: Record<string, string> } {
  const flags = hostFlags();
  if (!flags.some(({ name }) => PRELOAD_FLAG.test(name) || name === '--input-type')) return {};
  const execArgv = flags
    .filter(({ name, value }) => (PRELOAD_FLAG.test(name) ? MODULE_LOADER.test(value!) : MODULE_FLAG.test(name)))
    .flatMap(({ name, value }) => (value === undefined ? [name] : [name, value]));
  return { execArgv, env: { ...process.env, NODE_OPTIONS: '' } };
}

/** The preloads that workers start without, in the order that Node runs them. */
export function hostPreloads(): Preload[] {
  return hostFlags()
    .filter(({ name, value }) => PRELOAD_FLAG.test(name) && !MODULE_LOADER.test(value!))
    .map(({ name, value }) => ({ specifier: value!, isRequired: name !== '--import' }))
    .sort((a, b) => +b.isRequired - +a.isRequired);
}

function hostFlags(): Flag[] {
  // Node splits NODE_OPTIONS at spaces, except within double quotes, where a backslash escapes.
  const words = (process.env.NODE_OPTIONS?.match(/(?:[^ "]|"(?:\\.|[^"\\])*")+/g) ?? []).map((word) =>
    word.replace(/"((?:\\.|[^"\\])*)"/g, (_, quoted: string) => quoted.replace(/\\(.)/g, '$1')),
  );
  words.push(...process.execArgv);
  const flags: Flag[] = [];
  for (let i = 0; i < words.length; i++) {
    const [name, value] = words[i].split(/=(.*)/s) as [string, string?];
    flags.push({ name, value: value ?? (TAKES_VALUE.test(name) ? words[++i] : undefined) });
  }
  return flags;
}
