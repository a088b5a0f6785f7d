/** Why each rule does or does not spawn at a place. */
import type { Located } from '../../shared/geometry.ts';
import { byCodeUnit } from '../../shared/order.ts';
import type { Gate } from '../../shared/spawning/gates.ts';
import { didYouMean } from '../problems/suggest.ts';
import { quote } from '../problems/text.ts';
import type { Sim } from '../sim.ts';
import { Explainer } from './explainer.ts';

export interface Explanation {
  rule: string;
  kind: 'beacon' | 'world' | 'marker';
  canSpawn: boolean;
  /** The first gate that stops it, or null. */
  gate: Gate | null;
  message: string;
  /** What the gate found, and what the rule wants. */
  actual: unknown;
  allowed: unknown;
}

export function explainSpawn(sim: Sim, at: Located, only?: string): Explanation[] {
  const { beacons, world, markers } = sim.content;
  const explainer = new Explainer(sim, at);
  const all = [
    ...beacons.flatMap((rule) =>
      rule ? [{ rule, kind: 'beacon' as const, judge: () => explainer.beacon(rule) }] : [],
    ),
    ...world.flatMap((rule) =>
      rule ? [{ rule, kind: 'world' as const, judge: () => explainer.worldRule(rule) }] : [],
    ),
    ...markers.flatMap((rule) =>
      rule ? [{ rule, kind: 'marker' as const, judge: () => explainer.marker(rule) }] : [],
    ),
  ];
  const chosen = all.filter(({ rule }) => only === undefined || rule.id === only);
  if (only !== undefined && chosen.length === 0) {
    const hint =
      didYouMean(
        only,
        all.map(({ rule }) => rule.id),
      ) ?? '';
    throw new TypeError(`query.rule: there is no beacon, world or marker rule ${quote(only)}. ${hint}`.trim());
  }
  sim.roster.index();
  return chosen
    .sort((a, b) => byCodeUnit(a.rule.id, b.rule.id))
    .map(({ rule, kind, judge }) => {
      const verdict = judge();
      if (typeof verdict !== 'string') return { rule: rule.id, kind, canSpawn: false, ...verdict };
      return { rule: rule.id, kind, canSpawn: true, gate: null, message: verdict, actual: null, allowed: null };
    });
}
