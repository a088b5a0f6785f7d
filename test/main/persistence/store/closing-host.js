/** The manual's signal handler, in a host whose client never stops moving. */
const [dist, store] = process.argv.slice(2);
const { createWorld } = await import(dist);
const world = await createWorld({ threads: 0, store: { url: store, writeEveryMs: 1e9 } });
world.send({ type: 'join', player: 'ada', at: [0, 64, 0] });
const client = setInterval(() => world.movePlayer('ada', 1, 64, 1), 1);
process.once('SIGTERM', () => world.close().then(() => clearInterval(client)));
world.start(({ tick }) => {
  if (tick !== 2) return;
  world.send({ type: 'grantExperience', player: 'ada', amount: 70 });
  process.kill(process.pid, 'SIGTERM');
});
