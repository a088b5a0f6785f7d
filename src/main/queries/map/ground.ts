/** What a column is made of, and why each rule does or does not spawn on it. */
import { byCodeUnit } from '../../../shared/base/order.ts';
import { SKY } from '../../../shared/navigation/terrain/layout.ts';
import type { Sim } from '../../state/sim.ts';
import { rulesAt } from '../explain.ts';
import { clip, type GroundQuery, type GroundReport } from './protocol.ts';
import { shownSpan } from './tiles.ts';

/** The rest are reached through the filter. */
export const MAX_RULES = 200;

export function readGround(sim: Sim, { x, z, cut, filter }: GroundQuery): GroundReport {
  const terrain = sim.state.blockTerrain;
  const { spans } = terrain;
  const column = terrain.columnUnder({ x, z });
  const floors: number[] = [];
  for (let span = terrain.lowestSpan(column); span >= 0; span = terrain.spanAbove(span)) floors.push(spans.floor[span]);
  const span = shownSpan(terrain, column, cut);
  if (span < 0) {
    const ground = terrain.isLoaded(column) ? 'solid' : 'not loaded';
    return { at: [x, cut, z], floors, facts: [['Ground', `${ground}, so nothing spawns here`]], rules: [], more: 0 };
  }
  const y = spans.floor[span];
  const nameOf = (number: number): string => clip(sim.terrain.names.list[number]) || 'none';
  const facts: GroundReport['facts'] = [
    ['Environment', nameOf(spans.environment[span])],
    ['Block', nameOf(spans.block[span])],
    ['Light', `sky ${spans.skyLight[span]}, block ${spans.blockLight[span]}`],
  ];
  if (spans.ceiling[span] !== SKY) facts.push(['Ceiling', String(spans.ceiling[span])]);
  if (spans.depth[span] > 0) facts.push(['Fluid', `${nameOf(spans.fluid[span])}, ${spans.depth[span]} deep`]);

  const wanted = filter.toLowerCase();
  const chosen = rulesAt(sim, { x, y, z })
    .map(({ rule, ...rest }) => ({ ...rest, id: rule.id, local: !!rule.environmentIds?.has(spans.environment[span]) }))
    .filter(({ id }) => id.toLowerCase().includes(wanted))
    .sort((a, b) => +b.local - +a.local || byCodeUnit(a.id, b.id));
  const rules = chosen.slice(0, MAX_RULES).map(({ id, kind, judge }) => {
    const verdict = judge();
    const { gate, message } = typeof verdict === 'string' ? { gate: null, message: verdict } : verdict;
    return { rule: clip(id), kind, gate, message: clip(message, 1000) };
  });
  // Those that can spawn come first, and those that belong somewhere else last.
  const rank = (gate: string | null): number =>
    gate === null ? 0 : gate === 'environment' || gate === 'unplaced' ? 2 : 1;
  rules.sort((a, b) => rank(a.gate) - rank(b.gate));
  return { at: [x, y, z], floors, facts, rules, more: chosen.length - rules.length };
}
