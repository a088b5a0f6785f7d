// Streams a Minecraft 1.8 region into a world, and lets cave and surface rules fill it.
// node examples/caves/main.js <r.X.Z.mca> [--json]
import { readFileSync } from 'node:fs';
import { createWorld } from 'teeming';
import { chunksOf, readRegion } from './region.js';

const args = process.argv.slice(2);
const path = args.find((arg) => arg !== '--json');
if (!path) {
  console.error('Usage: node examples/caves/main.js <r.X.Z.mca> [--json]');
  process.exit(2);
}
const region = await readRegion(path).catch((error) => {
  console.error(error.message);
  process.exit(1);
});

// The rules are those of world.json, whose own small hill is for `teeming inspect examples/caves`.
const options = JSON.parse(readFileSync(new URL('world.json', import.meta.url), 'utf8'));
const world = await createWorld({ ...options, terrain: undefined });

const spawns = [];
async function tick() {
  const { events } = await world.tick();
  spawns.push(...events.filter(({ type }) => type === 'spawned'));
}

// One chunk a tick, as a server would load them, and then ten seconds for the last ones to fill.
for (const chunk of chunksOf(region)) {
  world.send({ type: 'loadChunk', chunk });
  await tick();
}
for (let i = 0; i < 200; i++) await tick();

if (args.includes('--json')) console.log(JSON.stringify(spawns));
else await report();
await world.close();

async function report() {
  const { chunks, ticks, refusals } = world.stats();
  console.log(`${region.lit.size} of the region's ${region.total} chunks are lit, and make ${chunks} of Teeming's.`);
  console.log(`${spawns.length} creatures spawned in ${ticks} ticks:\n`);
  for (const name of [...new Set(spawns.map(({ template }) => template))].sort((a, b) => (a < b ? -1 : 1))) {
    const own = spawns.filter(({ template }) => template === name);
    const heights = own.map(({ at }) => at[1]);
    const range = `y ${Math.min(...heights)} to ${Math.max(...heights)}`;
    console.log(`${String(own.length).padStart(6)}  ${name.padEnd(8)} ${own[0].rule.padEnd(7)} ${range}`);
  }
  console.log('\nTries that a gate stopped:');
  for (const [rule, byGate] of Object.entries(refusals)) {
    const counts = Object.entries(byGate).map(([gate, count]) => `${gate} ${count}`);
    console.log(`  ${rule}: ${counts.join(', ')}`);
  }
  const troll = spawns.find(({ template }) => template === 'Troll');
  if (!troll) return;
  const [{ message }] = await world.explainSpawn({ at: troll.at, rule: 'Meadow' });
  console.log(`\nWhy no deer at ${troll.at.join(', ')}? ${message}.`);
}
