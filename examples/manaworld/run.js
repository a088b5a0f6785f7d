// Runs every map of The Mana World in one world, with bots.
import { createWorld } from 'teeming';
import { createBots } from './bots.js';
import { convert } from './convert.js';

const [folder, ticks = 1200, count = 500] = process.argv.slice(2);
if (!folder || !(ticks >= 1) || !(count >= 0)) {
  console.error('Usage: node run.js <folder with db/, maps/ and spawns/> [ticks] [bots]');
  process.exit(2);
}

const { options, maps } = convert(folder);
const world = await createWorld(options);
const bots = createBots(world, maps, Number(count));
const total = { kills: 0, experience: 0, drops: 0, deaths: 0 };
const times = [];

for (let tick = 1, events = []; tick <= ticks; tick++) {
  bots.think(events);
  const start = performance.now();
  bots.send();
  ({ events } = await world.tick());
  times.push(performance.now() - start);
  for (const event of events) {
    if (event.type === 'killed') total.kills++;
    else if (event.type === 'experience') total.experience += event.gain;
    else if (event.type === 'loot') total.drops += event.items.length;
    else if (event.type === 'playerDied') total.deaths++;
  }
  if (tick > 1) continue;
  const { alive, blockedSpawnPoints } = world.stats();
  console.log(`${maps.length} maps, ${options.spawnPoints.length} spawn areas, ${alive} creatures alive`);
  console.log(`${blockedSpawnPoints.length} areas have no open cell: ${blockedSpawnPoints.join(', ')}`);
}

times.sort((a, b) => a - b);
const percentile = (share) => times[Math.floor((times.length - 1) * share)].toFixed(2);
console.log(`In ${ticks} ticks, ${count} bots made ${total.kills} kills and died ${total.deaths} times`);
console.log(`They gained ${total.experience} XP and ${total.drops} drops`);
console.log(`A tick took ${percentile(0.5)} ms (p50), ${percentile(0.99)} ms (p99); hash ${world.hash()}`);
await world.close();
