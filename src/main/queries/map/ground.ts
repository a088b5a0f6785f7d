/** What a place is made of, and why each rule does or does not spawn on it. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { byCodeUnit } from '../../../shared/base/order.ts';
import type { Sim } from '../../state/sim.ts';
import { rulesAt } from '../explain.ts';
import { round } from '../reasons.ts';
import { clip, type GroundQuery, type GroundReport } from './protocol.ts';

/** The rest are reached through the filter. */
export const MAX_RULES = 200;

export function readGround(sim: Sim, { x, z, cut, filter }: GroundQuery): GroundReport {
  const { navigation, shape } = sim.state;
  const spots = navigation.spotsAt(x, z);
  const floors = spots.map(({ y }) => y);
  const spot = spots.findLast(({ y }) => y <= cut);
  // Between the storeys of blocks there is rock. Above the whole world, a roofed map shows its top storey.
  if (!spot || (!shape.mesh && cut >= spot.y + spot.headroom && cut <= LIMITS.height)) {
    const ground = shape.mesh ? 'off the mesh' : navigation.chunkOf({ x, y: 0, z }) === 0 ? 'not loaded' : 'solid';
    return { at: [x, cut, z], floors, facts: [['Ground', `${ground}, so nothing spawns here`]], rules: [], more: 0 };
  }
  const { y, environment, headroom, depth } = spot;
  const nameOf = (number: number): string => clip(sim.terrain.names.list[number]) || 'none';
  const facts: GroundReport['facts'] = [
    ['Environment', nameOf(environment)],
    ['Block', nameOf(spot.block)],
    ['Light', `sky ${spot.skyLight}, block ${spot.blockLight}`],
  ];
  if (headroom < Infinity) facts.push(['Ceiling', String(round(y + headroom))]);
  if (depth > 0) facts.push(['Fluid', `${nameOf(spot.fluid)}, ${round(depth)} deep`]);

  const wanted = filter.toLowerCase();
  const chosen = rulesAt(sim, { x, y, z })
    .map(({ rule, ...rest }) => ({ ...rest, id: rule.id, local: !!rule.environmentIds?.has(environment) }))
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
