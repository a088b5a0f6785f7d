import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { WorldOptions } from '../../../src/index.ts';
import { stage } from '../../support/world.ts';

/** Writes a module that lasts until the test ends, and returns its path. */
export function moduleOf(source: string, name = 'scripts.mjs') {
  const folder = mkdtempSync(join(tmpdir(), 'teeming-script-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), source);
  return join(folder, name);
}

/** A world in which creature 1, at the origin, runs the script with these fields. It appears on tick 1. */
export async function scripted(fields: string, template = {}, options: WorldOptions = {}) {
  const staged = await stage({
    scripts: [moduleOf(`export const mine = { ${fields} };`)],
    spawnPoints: [{ name: 'den', template: 'Imp', at: [0.5, 64, 0.5] }],
    ...options,
    templates: { Imp: { script: 'mine', ...template }, Rat: { roamRadius: 0 }, ...options.templates },
  });
  await staged.run();
  /** The data of each custom event so far with this name. */
  const said = (name: string) => staged.seen('custom').flatMap((event) => (event.name === name ? [event.data] : []));
  return { ...staged, said };
}
