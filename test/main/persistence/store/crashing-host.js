/** Carries on from a store and a snapshot, and writes to both until it is killed. It prints what has been confirmed. */
import { existsSync, writeSync } from 'node:fs';
import { createWorld } from '../../../../dist/index.js';

const [store, snapshot] = process.argv.slice(2);
const at = [0, 64, 0];
const players = Array.from({ length: 50 }, (_, i) => `player-${i}`);
const world = await createWorld({
  store,
  restore: existsSync(snapshot) ? snapshot : undefined,
  threads: 0,
  levels: [],
  terrain: { min: [-16, -16], max: [16, 16] },
  templates: { Boss: { respawnTimerMs: 86_400_000 } },
  spawnPoints: [{ name: 'lair', template: 'Boss', at }],
});
for (const player of players) world.send({ type: 'join', player, at });
await world.flush();
await world.tick();

const state = () => ({ experience: players.map((key) => world.player(key).experience), alive: world.stats().alive });

/** Nothing more happens until the line is out, even when the reader has fallen behind and the pipe is full. */
function say(line) {
  for (;;) {
    try {
      return writeSync(1, `${JSON.stringify(line)}\n`);
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error;
    }
  }
}

say({ found: { ...state(), ticks: world.stats().ticks } });
if (world.stats().alive > 0) world.send({ type: 'kill', creature: { source: 'lair' } });

void (async () => {
  for (;;) {
    const [{ ticks }, start] = [world.stats(), performance.now()];
    await world.save(snapshot);
    say({ saved: { ticks, ms: performance.now() - start } });
  }
})();
for (;;) {
  for (const player of players) world.send({ type: 'grantExperience', player, amount: 1 });
  await world.tick();
  await world.flush();
  say({ confirmed: state() });
}
