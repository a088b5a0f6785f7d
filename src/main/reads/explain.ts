/** Why a rule does or does not spawn at a place. The verdicts come from the gates that workers run; only the words are here. */
import type { CompiledBeaconRule, CompiledMarkerRule, CompiledWorldRule, SpawnEntry } from '../../shared/content.ts';
import { distanceSquared, type Located, rowPoint } from '../../shared/geometry.ts';
import { byCodeUnit } from '../../shared/order.ts';
import type { SpawnCondition } from '../../shared/script-api.ts';
import { askCondition } from '../../shared/spawning/conditions.ts';
import * as gates from '../../shared/spawning/gates.ts';
import type { Asker, Gate, GateScene, Spot } from '../../shared/spawning/gates.ts';
import type { PlacedTable } from '../../shared/spawning/sources.ts';
import { didYouMean } from '../problems/suggest.ts';
import { quote } from '../problems/text.ts';
import type { Sim } from '../sim.ts';
import { because, entryReason, habitatReason, type Reason, round, seconds } from './reasons.ts';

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

/** What stops a rule, or a word on when it will spawn. */
type Verdict = Reason | string;

/** A marker this near, along the ground, is the one that is meant. */
const MARKER_RANGE = 4;
/** Players further off than this are not looked for. */
const FAR = 1 << 22;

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

/** It tells of the place before the players and the timers, since the place is what a designer has to change. */
class Explainer {
  private readonly sim: Sim;
  private readonly at: Located;
  private readonly scene: GateScene;

  constructor(sim: Sim, at: Located) {
    const { state, content, moment, terrain, loaded } = sim;
    this.sim = sim;
    this.at = at;
    const conditionAllows = (name: string, spot: Spot): boolean => {
      const condition = loaded.code.exports[loaded.code.indexOf('condition', name)].value as SpawnCondition;
      try {
        return askCondition(sim, terrain.names.list, condition, spot);
      } catch {
        return false;
      }
    };
    this.scene = { state, content, moment, conditionAllows };
  }

  worldRule(rule: CompiledWorldRule): Verdict {
    const { sim, scene } = this;
    const spot = this.spot();
    if (!spot) return this.noFloor(this.at);
    const stop =
      this.ruleReason(gates.worldRuleGate(scene, rule, spot), rule, spot) ??
      this.entriesReason(rule.entries, spot, gates.worldAsker(sim));
    if (stop) return stop;
    const { minPlayerDistance, nearPlayers, intervalTicks } = sim.content.worldSpawns;
    const gate = gates.worldSpotGate(sim, spot);
    if (gate === 'playerRange') return this.noPlayer(spot, nearPlayers!.distance, 'nearPlayers.distance');
    if (gate === 'playerDistance') return this.tooNear(spot, minPlayerDistance, 'minPlayerDistance');
    if (gate)
      return because(
        gate,
        `Every player in range has ${nearPlayers!.cap} creatures, which is nearPlayers.cap`,
        nearPlayers!.cap,
        nearPlayers!.cap,
      );
    const { living, quota } = sim.state.terrain.chunks;
    const row = sim.state.terrain.columnUnder(spot) >> 10;
    if (living[row] < quota[row]) return `Can spawn; the chunk tries every ${seconds(sim, intervalTicks)}`;
    return because(
      'cap',
      `The chunk has ${living[row]} creatures of its own, perChunk gives it ${quota[row]}`,
      living[row],
      quota[row],
    );
  }

  beacon(rule: CompiledBeaconRule): Verdict {
    const { sim } = this;
    const { beacons } = sim.state.sources;
    const spot = this.spot();
    if (!spot) return this.noFloor(this.at);
    const row = this.nearestRow(beacons, rule.index, rule.spawnRadius, (beacon) =>
      gates.withinBeacon(rule, beacon, spot),
    );
    const gate = gates.beaconSpotGate(this.scene, rule, spot);
    const stop =
      this.ruleReason(gate, rule, spot) ?? this.entriesReason(rule.entries, spot, gates.beaconAsker(sim, rule, row));
    if (stop) return stop;
    if (row < 0 && !(sim.options.autoBeacons && rule.environments.length > 0)) {
      return because(
        'unplaced',
        `No beacon of this rule has the spot within its SpawnRadius (${rule.spawnRadius}) and YRange`,
        null,
        rule.spawnRadius,
      );
    }
    const [centre, range] =
      row < 0
        ? [spot, Math.max(rule.beaconRadius, rule.spawnRadius)]
        : [rowPoint(beacons.table, row), rule.beaconRadius];
    if (!sim.state.players.anyWithin(centre, range)) return this.noPlayer(centre, rule.beaconRadius, 'BeaconRadius');
    if (gate) return this.tooNear(spot, rule.minPlayerDistance, 'MinDistanceFromPlayer');
    const living = row < 0 ? 0 : beacons.table.living[row];
    if (living >= rule.maxSpawned)
      return because(
        'cap',
        `The beacon has ${living} creatures, MaxSpawnedNPCs is ${rule.maxSpawned}`,
        living,
        rule.maxSpawned,
      );
    if (row < 0)
      return 'Can spawn, once a beacon has appeared where a player stands in its environment, within SpawnRadius of here';
    return `Can spawn; the beacon's next round is in ${seconds(sim, Math.max(0, beacons.table.retryTick[row] - sim.tick))}`;
  }

  marker(rule: CompiledMarkerRule): Verdict {
    const { sim } = this;
    const { markers } = sim.state.sources;
    const isMeant = (marker: Located): boolean =>
      distanceSquared({ ...marker, y: this.at.y }, this.at) <= MARKER_RANGE * MARKER_RANGE;
    const row = this.nearestRow(markers, rule.index, MARKER_RANGE, isMeant);
    const at = row < 0 ? this.at : rowPoint(markers.table, row);
    const spot = gates.markerSpot(sim, rule, at);
    if (!spot) return this.noFloor(at, rule.maxDropHeight);
    const stop =
      this.conditionReason(rule.conditions, spot) ??
      this.entriesReason(rule.entries, spot, gates.markerAsker(sim, rule, row));
    if (stop) return stop;
    if (row < 0)
      return because('unplaced', `No marker of this rule is within ${MARKER_RANGE} blocks, though the place suits it`);
    if (markers.table.living[row] > 0)
      return because('occupied', 'The marker already has a living creature', markers.table.living[row], 0);
    if (gates.exclusionGate(sim, rule, at, row)) return this.excluded(rule, at, row);
    if (rule.manual) return because('manual', 'The marker has ManualTrigger, and waits for a trigger input');
    if (!sim.state.players.anyWithin(at, rule.deactivationDistance))
      return this.noPlayer(at, rule.deactivationDistance, 'DeactivationDistance');
    const left = markers.table.dueTimerTick[row] - sim.moment.timerTick;
    return left > 0
      ? because('timer', `The respawn timer has ${seconds(sim, left)} left`, left / sim.content.tickRate, 0)
      : 'Can spawn';
  }

  private spot(): Spot | null {
    const { terrain } = this.sim.state;
    const span = terrain.spanBelow(terrain.columnUnder(this.at), this.at.y);
    const isOpen = span >= 0 && this.at.y < terrain.spans.ceiling[span];
    return isOpen ? { ...this.at, y: terrain.spans.floor[span], span } : null;
  }

  private nearestRow(
    { table, grid }: PlacedTable,
    rule: number,
    radius: number,
    test: (at: Located) => boolean,
  ): number {
    const distance = (row: number): number => distanceSquared(this.at, rowPoint(table, row));
    const rows = Array.from(grid.around(this.at, radius)).filter(
      (row) => table.rule[row] === rule + 1 && test(rowPoint(table, row)),
    );
    return rows.sort((a, b) => distance(a) - distance(b) || a - b).at(0) ?? -1;
  }

  private ruleReason(gate: Gate | null, rule: CompiledWorldRule | CompiledBeaconRule, spot: Spot): Reason | null {
    return gate === 'condition'
      ? this.conditionReason(rule.conditions, spot)
      : gate && habitatReason(this.sim, gate, rule, spot);
  }

  private conditionReason(conditions: readonly string[], spot: Spot): Reason | null {
    const name = gates.failingCondition(this.scene, conditions, spot);
    return name === undefined ? null : because('condition', `The condition ${name} does not allow it`, false, name);
  }

  private entriesReason(entries: readonly SpawnEntry[], spot: Spot, asker: Asker): Reason | null {
    if (entries.length === 0) return because('weight', 'The rule has no NPCs');
    const closed = entries.map((entry) => gates.entryGate(this.sim, entry, spot, asker));
    const gate = gates.furthestGate(closed);
    return gate && entryReason(this.sim, gate, entries[closed.indexOf(gate)], spot, asker);
  }

  private noFloor(at: Located, maxDrop?: number): Reason {
    const { terrain } = this.sim.state;
    const column = terrain.columnUnder(at);
    if (!terrain.isLoaded(column)) return because('floor', 'There is no floor: the chunk is not loaded');
    const floors: number[] = [];
    for (let span = terrain.lowestSpan(column); span >= 0; span = terrain.spanAbove(span))
      floors.push(terrain.spans.floor[span]);
    if (floors.length === 0) return because('floor', 'There is no floor: the column is solid');
    const below = floors.findLast((floor) => floor <= at.y);
    if (below === undefined || maxDrop === undefined) {
      return because(
        'floor',
        `Height ${round(at.y)} is inside the ground; the column has a floor at ${floors.join(', ')}`,
        at.y,
        floors,
      );
    }
    return because(
      'floor',
      `The floor is ${round(at.y - below)} below the marker, MaxDropHeight is ${maxDrop}`,
      at.y - below,
      maxDrop,
    );
  }

  private noPlayer(at: Located, range: number, field: string): Reason {
    const distance = this.sim.state.players.nearestDistance(at, FAR);
    const found =
      distance === Infinity ? 'There is no living player' : `The nearest player is ${round(distance)} blocks away`;
    return because('playerRange', `${found}, ${field} is ${range}`, distance === Infinity ? null : distance, range);
  }

  private tooNear(at: Located, minimum: number, field: string): Reason {
    const distance = this.sim.state.players.nearestDistance(at, minimum);
    return because(
      'playerDistance',
      `A player is ${round(distance)} blocks away, ${field} is ${minimum}`,
      distance,
      minimum,
    );
  }

  private excluded(rule: CompiledMarkerRule, at: Located, own: number): Reason {
    const { sim } = this;
    const row = gates.excludingMarker(sim, rule, at, own);
    if (row < 0) return { ...this.tooNear(at, rule.exclusionRadius, 'ExclusionRadius'), gate: 'exclusion' };
    const { table } = sim.state.sources.markers;
    const distance = Math.sqrt(distanceSquared(at, rowPoint(table, row)));
    const radius = Math.max(rule.exclusionRadius, sim.content.markers[table.rule[row] - 1]?.exclusionRadius ?? 0);
    const message = `The marker ${sim.sources.markers[row]!.name} has a creature and is ${round(distance)} blocks away, ExclusionRadius is ${radius}`;
    return because('exclusion', message, distance, radius);
  }
}
