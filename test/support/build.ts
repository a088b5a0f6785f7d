import { execFileSync } from 'node:child_process';
import type { TestProject } from 'vitest/node';

/** The tests run the built package, so every run starts by bringing it up to date. */
export function setup(project: TestProject) {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], {
    cwd: project.config.root,
    stdio: 'inherit',
  });
}
