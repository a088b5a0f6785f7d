/** Why each rule does or does not spawn at a place. */
import type { Located } from '../../shared/base/geometry.ts';
import { byCodeUnit } from '../../shared/base/order.ts';
import { quote } from '../../shared/base/text.ts';
import type { Gate } from '../../shared/spawning/gates.ts';
import { didYouMean } from '../content/problems/suggest.ts';
import type { Sim } from '../state/sim.ts';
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

interface RuleAtPlace {
  rule: { id: string; environmentIds?: ReadonlySet<number> };
  kind: Explanation['kind'];
  judge: () => ReturnType<Explainer['marker']>;
}

/** Every beacon, world and marker rule, with a function that judges it at a place. */
export function rulesAt(sim: Sim, at: Located): RuleAtPlace[] {
  const { beacons, world, markers } = sim.content;
  const explainer = new Explainer(sim, at);
  sim.roster.index();
  const all: (RuleAtPlace | undefined)[] = [
    ...beacons.map((rule) => rule && { rule, kind: 'beacon' as const, judge: () => explainer.beacon(rule) }),
    ...world.map((rule) => rule && { rule, kind: 'world' as const, judge: () => explainer.worldRule(rule) }),
    ...markers.map((rule) => rule && { rule, kind: 'marker' as const, judge: () => explainer.marker(rule) }),
  ];
  return all.filter((each) => each !== undefined);
}

export function explainSpawn(sim: Sim, at: Located, only?: string): Explanation[] {
  const all = rulesAt(sim, at);
  const chosen = all.filter(({ rule }) => only === undefined || rule.id === only);
  if (only !== undefined && chosen.length === 0) {
    const ids = all.map(({ rule }) => rule.id);
    const hint = didYouMean(only, ids) ?? '';
    throw new TypeError(`query.rule: there is no beacon, world or marker rule ${quote(only)}. ${hint}`.trim());
  }
  return chosen
    .sort((a, b) => byCodeUnit(a.rule.id, b.rule.id))
    .map(({ rule, kind, judge }) => {
      const verdict = judge();
      if (typeof verdict !== 'string') return { rule: rule.id, kind, canSpawn: false, ...verdict };
      return { rule: rule.id, kind, canSpawn: true, gate: null, message: verdict, actual: null, allowed: null };
    });
}
