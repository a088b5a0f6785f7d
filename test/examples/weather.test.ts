import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

test('frogs come out only in the rain', () => {
  const program = fileURLToPath(new URL('../../examples/weather/run.js', import.meta.url));
  const output = execFileSync(process.execPath, [program], { encoding: 'utf8' });
  expect(output).toMatch(/sun: 0 frogs.*\n.*rain: [1-9]\d* frogs.*\n.*sun: 0 frogs/);
});
