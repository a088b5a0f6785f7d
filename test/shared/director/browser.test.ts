import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { BROWSERS, useBrowser } from '../../support/browsers.ts';
import { answers } from './answers.ts';

const root = fileURLToPath(new URL('../../../', import.meta.url));

async function bundle(entry: string): Promise<{ code: string; inputs: string[] }> {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    absWorkingDir: root,
    bundle: true,
    minify: true,
    platform: 'browser',
    globalName: 'bundled',
    metafile: true,
    write: false,
  });
  return { code: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

test('the bundle is small, and holds no thread or file code', async ({ annotate }) => {
  const { code, inputs } = await bundle('src/director.ts');
  const expected = /^src\/(director\.ts|shared\/)|node_modules\/(zod\/|tinyqueue\/|seedrandom\/lib\/alea\.js)/;
  expect(inputs.filter((input) => !expected.test(input))).toEqual([]);
  expect(code).not.toMatch(/node:|worker|SharedArrayBuffer|Atomics|readFile|crypto/i);
  const gzipped = gzipSync(code).length;
  await annotate(`${Buffer.byteLength(code)} bytes minified, ${gzipped} gzipped`);
  expect(gzipped).toBeLessThan(24_000);
});

test('the answers stay the same from release to release, so an old client agrees with a new server', () => {
  const all = answers();
  expect(all.some((answer) => answer.includes('"vetoed"'))).toBe(true);
  expect(new Set(all).size).toBeGreaterThan(5000);
  expect(createHash('sha256').update(all.join('\n')).digest('hex').slice(0, 16)).toMatchInlineSnapshot(
    `"c2cdc53615d6264d"`,
  );
});

describe.each(BROWSERS)('%s', (name) => {
  const openPage = useBrowser(name);

  test('gives the same 10,000 answers as Node', async () => {
    const { code } = await bundle('test/shared/director/answers.ts');
    const { page } = await openPage();
    await page.addScriptTag({ content: code });
    const inBrowser = await page.evaluate<string[]>('bundled.answers()');
    expect(inBrowser).toHaveLength(10_000);
    expect(inBrowser).toEqual(answers());
  });
});
