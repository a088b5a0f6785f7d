import { interleave, ticker } from '../interleave.js';
import { openPlains } from './plains.js';

const SETTINGS = [0, 2, 'auto'];

/** The same `plains` inline, on two workers and with `threads: 'auto'`, taking turns. Gives a row for each. */
export async function measure({ creatures, brief }) {
  const opened = [];
  for (const threads of SETTINGS) opened.push(await openPlains({ creatures, threads }));
  // A small world's ticks are short, so it takes more of them for the compiler and the figures to settle.
  const scale = creatures < 10_000 ? 5 : 1;
  const lengths = brief ? { warmUp: 10, count: 20 } : { warmUp: 500 * scale, count: 600 * scale };
  const times = await interleave(opened.map(ticker), lengths);
  const rows = opened.map(({ world }, i) => {
    const { alive, threads } = world.stats();
    const name = SETTINGS[i] === 'auto' ? 'plains, auto' : 'plains';
    return { name, ...times[i], creatures: alive, threads, hash: world.hash() };
  });
  for (const { world } of opened) await world.close();
  return rows;
}
