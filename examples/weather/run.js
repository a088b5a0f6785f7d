// The host owns the weather and publishes it. Frogs come out only while it rains.
import { createWorld } from 'teeming';

const world = await createWorld({
  seed: 'marsh',
  terrain: { min: [-96, -96], max: [96, 96], environment: 'Env_Marsh' },
  scripts: [new URL('conditions.js', import.meta.url)],
  templates: { Frog: { health: 5 } },
  rules: { world: { Frogs: { Environments: ['Env_Marsh'], NPCs: [{ Id: 'Frog' }], Conditions: ['inTheRain'] } } },
  worldSpawns: { perChunk: 10 },
});

world.send({ type: 'join', player: 'ada', at: [0, 64, 0] });
for (const weather of ['sun', 'rain', 'sun']) {
  world.send({ type: 'publish', key: 'weather', value: weather });
  let frogs = 0;
  for (let i = 0; i < 300; i++) frogs += (await world.tick()).events.filter(({ type }) => type === 'spawned').length;
  console.log(`15 s of ${weather}: ${frogs} frogs came out`);
}
await world.close();
