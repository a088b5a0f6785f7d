// Two players fight the boss of lich.js, and the fight is printed.
import { createWorld } from 'teeming';

const world = await createWorld({
  seed: 'crypt',
  terrain: { min: [-32, -32], max: [32, 32] },
  scripts: [new URL('lich.js', import.meta.url)],
  spells: {
    frostBolt: { damage: 25, range: 15, cooldownMs: 6000, castMs: 1000 },
    soulNova: { damage: 60, range: 12, cooldownMs: 4000, castMs: 1500 },
  },
  templates: {
    Lich: { script: 'lich', health: 3000, experience: 900, detectionRange: 12 },
    Skeleton: { health: 40, attackDamage: 4 },
  },
  spawnPoints: [{ name: 'throne', template: 'Lich', at: [0, 64, 0] }],
});

world.send({ type: 'join', player: 'knight', at: [2, 64, 0] });
world.send({ type: 'join', player: 'archer', at: [0, 64, 9] });

for (let isOver = false; !isOver;) {
  const { tick, events } = await world.tick();
  const say = (text) => console.log(`${(tick / 20).toFixed(1).padStart(5)} s  ${text}`);
  for (const event of events) {
    if (event.type === 'spawned') say(`${event.template} appears`);
    else if (event.type === 'attack' && event.spell) say(`${event.spell} hits ${event.target}`);
    else if (event.type === 'killed') say(`${event.by} kills ${event.template}`);
    else if (event.type === 'fault') throw new Error(event.message);
    else if (event.type === 'custom')
      say(event.name === 'phase' ? `Phase ${event.data.phase}` : JSON.stringify(event.data));
    isOver ||= event.name === 'lastWords';
  }
  if (tick % 20 !== 0) continue;
  const add = world.creatures().find(({ template, state }) => template === 'Skeleton' && state !== 'dead');
  world.send({ type: 'hit', creature: { source: 'throne' }, by: 'knight', damage: 60 });
  world.send({ type: 'hit', creature: add?.id ?? { source: 'throne' }, by: 'archer', damage: 30 });
}
await world.close();
