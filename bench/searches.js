/** What `paths` and its peer share. */
import { readScenarios } from './data.js';
import { timeCalls } from './measure.js';

/** A small map is gone through several times, since the compiler takes some thousands of searches to settle. */
export function scenariosOf(map, brief) {
  const scenarios = readScenarios(map).filter((_, i) => !brief || i % 100 === 0);
  const few = scenarios.filter((_, i) => scenarios.length < 500 || i % 10 === 0);
  return { scenarios, warmUp: { scenarios: few, rounds: brief ? 0 : scenarios.length < 500 ? 30 : 2 } };
}

/** Times one search for each scenario. `search` gives the length of its path; `prepare` is off the clock. */
export async function timeSearches(scenarios, search, prepare) {
  let searches = 0;
  let right = 0;
  let totalMs = 0;
  const call = async () => {
    const scenario = scenarios[searches++];
    const start = performance.now();
    const length = await search(scenario);
    totalMs += performance.now() - start;
    if (Math.abs(length - scenario.length) < 0.01) right++;
  };
  const times = await timeCalls(scenarios.length, call, prepare);
  return { ...times, searches, right, perSecond: searches / (totalMs / 1000) };
}
