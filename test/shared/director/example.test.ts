import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

test('the team deathmatch runs on the built package, and the dead come back after five seconds', () => {
  const example = fileURLToPath(new URL('../../../examples/team-deathmatch.js', import.meta.url));
  const output = execFileSync(process.execPath, [example], { encoding: 'utf8' });
  expect(output.match(/^ 0\.0 s {2}\w+ spawns/gm)).toHaveLength(8);
  expect(output).toContain('shrugs off');
  const [, seconds, victim] = /([\d.]+) s {2}\w+ kills (\w+)/.exec(output) ?? [];
  expect(output).toContain(`${(Number(seconds) + 5).toFixed(1)} s  ${victim} spawns`);
});
