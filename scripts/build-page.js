// Bundles the inspector's page into dist/inspector, from where its server reads it.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

await build({
  absWorkingDir: fileURLToPath(new URL('..', import.meta.url)),
  entryPoints: [
    'src/main/tools/inspector/page/main.ts',
    'src/main/tools/inspector/page/style.css',
    'src/main/tools/inspector/page/index.html',
  ],
  loader: { '.html': 'copy' },
  outdir: 'dist/inspector',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  logLevel: 'warning',
});
