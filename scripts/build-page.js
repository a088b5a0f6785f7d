// Bundles the inspector's page into dist/inspector, from where its server reads it.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

await build({
  absWorkingDir: fileURLToPath(new URL('..', import.meta.url)),
  entryPoints: ['src/page/main.ts', 'src/page/style.css', 'src/page/index.html'],
  loader: { '.html': 'copy' },
  outdir: 'dist/inspector',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  logLevel: 'warning',
});
