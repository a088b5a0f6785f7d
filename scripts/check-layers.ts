// Refuses an import that runs upward or in a circle, type imports included: npx tsx scripts/check-layers.ts [root]
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';

/** What each folder holds, lowest first. Each may import only those before it. docs/architecture.md describes them. */
const LAYERS: Record<string, string[]> = {
  shared: [
    'base',
    'director',
    'wire',
    'client',
    'motion',
    'navigation',
    'content',
    'tables',
    'scripting',
    'jobs',
    'spawning',
    'views',
  ],
  workers: ['context', 'motion', 'ai', 'spawning', 'scripts', 'run'],
  main: [
    'logging',
    'threads',
    'content',
    'database',
    'files',
    'mesh',
    'state',
    'systems',
    'tick',
    'queries',
    'persistence',
    'world',
    'tools',
  ],
};

/** Tools reach a world through `world/` and `queries/`. The rest of these hold nothing of a running world. */
const OPEN_TO_TOOLS =
  /^(shared\/(base|navigation|content)|main\/(logging|content|database|files|mesh|queries|world|tools))\//;
/** The one way from the main thread into the workers' code, which runs jobs inline. */
const INLINE_JOBS = { from: 'main/tick/jobs.ts', to: 'workers/run/' };
/** How blocks are stored and searched. All but `READS_BLOCKS` ask shared/navigation/navigation.ts. */
const BLOCKS = /^(shared\/navigation\/(\w+\/|block-)|main\/content\/terrain\/columns)/;
/** Navigation, the state that holds it, what is named for terrain, the baker, and the inspector's pictures of the ground. */
const READS_BLOCKS =
  /^shared\/(navigation\/|jobs\/shared-state)|^main\/(.*\/terrain|mesh\/|world\/ground\.|queries\/map\/(tiles|mesh)\.)/;

const IMPORT = /\b(?:from|import)\s*\(?\s*['"](\.[^'"]*)['"]/g;

interface Import {
  from: string;
  line: number;
  to: string;
}

function importsOf(src: string, from: string): Import[] {
  const text = readFileSync(join(src, from), 'utf8');
  return [...text.matchAll(IMPORT)].map((match) => ({
    from,
    line: text.slice(0, match.index).split('\n').length,
    to: posix.join(posix.dirname(from), match[1]),
  }));
}

function isInLayer(file: string): boolean {
  const [side, layer] = file.split('/');
  return layer === undefined || LAYERS[side]?.includes(layer);
}

function whyRefused({ from, to }: Import): string | undefined {
  const [side, layer] = from.split('/');
  const [toSide, toLayer] = to.split('/');
  // The files directly in src are the package's entries, which stand above all else.
  if (layer === undefined) return undefined;
  if (side === toSide && LAYERS[side]?.indexOf(toLayer) > LAYERS[side]?.indexOf(layer)) return 'runs upward';
  const isInline = from.startsWith(INLINE_JOBS.from) && to.startsWith(INLINE_JOBS.to);
  if (side !== toSide && toSide !== 'shared' && !isInline) return `leaves ${side}/, and not for shared/`;
  if (BLOCKS.test(to) && !READS_BLOCKS.test(from)) return 'reaches past the navigation interface';
  if (from.startsWith('main/tools/') && !OPEN_TO_TOOLS.test(to)) return 'reaches past the public interface and queries';
  return undefined;
}

/** An import links the two files or folders at which its paths part, so one search finds circles of both. */
function findCircles(imports: Import[]): Import[][] {
  const links = new Map<string, Map<string, Import>>();
  for (const each of imports) {
    const [from, to] = [each.from.split('/'), each.to.split('/')];
    const depth = from.findIndex((name, i) => name !== to[i]) + 1;
    const [start, end] = [from, to].map((names) => names.slice(0, depth).join('/'));
    links.set(start, (links.get(start) ?? new Map<string, Import>()).set(end, each));
  }
  const circles: Import[][] = [];
  const done = new Set<string>();
  function visit(node: string, above: string[], path: Import[]): void {
    if (above.includes(node)) return void circles.push(path.slice(above.indexOf(node)));
    if (done.has(node)) return;
    for (const [next, each] of links.get(node) ?? []) visit(next, [...above, node], [...path, each]);
    done.add(node);
  }
  for (const node of links.keys()) visit(node, [], []);
  return circles;
}

const src = join(process.argv[2] ?? '.', 'src');
const files = readdirSync(src, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.replaceAll(sep, '/'))
  .sort();
const imports = files.flatMap((file) => importsOf(src, file));
const usesInternals = (file: string): boolean =>
  file.startsWith('main/tools/') && /\binternals\b/.test(readFileSync(join(src, file), 'utf8'));
const usesBlocks = (file: string): boolean =>
  !READS_BLOCKS.test(file) && /\bblockTerrain\b/.test(readFileSync(join(src, file), 'utf8'));
const show = ({ from, line, to }: Import): string => `src/${from}:${line} imports src/${to}`;
const problems = [
  ...files.filter((file) => !isInLayer(file)).map((file) => `src/${file} is in no layer`),
  ...files.filter(usesInternals).map((file) => `src/${file} uses a world's internals`),
  ...files.filter(usesBlocks).map((file) => `src/${file} reads columns and spans`),
  ...imports.filter(whyRefused).map((each) => `${show(each)}, which ${whyRefused(each)}`),
  ...findCircles(imports.filter((each) => !whyRefused(each))).map(
    (circle) => `These imports run in a circle:\n  ${circle.map(show).join('\n  ')}`,
  ),
];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
