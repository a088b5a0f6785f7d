// Adds this version's recording to test/fixtures/stored: npx tsx scripts/stored-recording.ts [--force]
import { existsSync } from 'node:fs';
import { CURRENT, playRealm, REALM } from '../test/main/persistence/recording/realm.ts';
import './build.ts';

// Workers run only the built package.
const { createWorld }: typeof import('../src/index.ts') = await import(
  new URL('../dist/index.js', import.meta.url).href
);

if (existsSync(CURRENT) && !process.argv.includes('--force')) {
  console.error(`${CURRENT} exists. Raise SIMULATION_VERSION, or use --force if it has never been released.`);
  process.exit(1);
}
const world = await createWorld(REALM);
// So that the starting snapshot has fights and timers in it.
await playRealm(world, 45);
await world.record(CURRENT);
await playRealm(world, 400);
await world.close();
console.log(`Wrote ${CURRENT}`);
