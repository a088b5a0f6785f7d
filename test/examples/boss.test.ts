import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

test('the boss goes through three phases, with adds in the second and novas in the third', () => {
  const program = fileURLToPath(new URL('../../examples/boss/run.js', import.meta.url));
  const output = execFileSync(process.execPath, [program], { encoding: 'utf8', timeout: 120_000 });
  const phases = output.split(/Phase [23]/);
  expect(phases.map((text) => text.includes('frostBolt hits'))).toEqual([true, true, expect.anything()]);
  expect(phases.map((text) => text.includes('Skeleton appears'))).toEqual([false, true, false]);
  expect(phases.map((text) => text.includes('soulNova hits'))).toEqual([false, false, true]);
  expect(phases[2]).toMatch(/kills Lich\n.*The cold keeps/);
});
