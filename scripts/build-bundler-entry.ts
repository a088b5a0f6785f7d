/**
 * Writes what a bundler gets for `teeming`, through the "module" export condition, which Node ignores. It loads the
 * installed package when the bundle runs, just as if the package had been marked external.
 */
import { writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

const { metafile } = buildSync({
  entryPoints: ['dist/index.js'],
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  write: false,
  metafile: true,
});
const [{ exports }] = Object.values(metafile.outputs);

// Bundlers rewrite `require` and an imported `createRequire`, and give CommonJS output no `import.meta`.
writeFileSync(
  'dist/for-bundlers.js',
  `const load = process.getBuiltinModule('node:module').createRequire(import.meta.url ?? __filename);
let manifest;
try {
  manifest = load.resolve('teeming/package.json');
} catch (cause) {
  throw new Error('A bundle loads Teeming from node_modules, and it is not there. Install it beside the bundle.', { cause });
}
export const { ${exports.join(', ')} } = load(manifest.replace(/package\\.json$/, 'dist/index.js'));
`,
);
