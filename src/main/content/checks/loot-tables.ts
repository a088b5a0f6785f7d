/** Checks that loot names only tables that there are, and that rolling it ends soon. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { quote } from '../../../shared/base/text.ts';
import type { LootLine } from '../../../shared/content/compiled.ts';
import { type FieldLocation, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { suggester } from '../problems/suggest.ts';
import type { Options } from '../schema/options.ts';

/** The most that rolling some loot can take. */
interface Cost {
  rolls: number;
  depth: number;
}

const FREE: Cost = { rolls: 0, depth: 0 };

export class LootChecker {
  private readonly tables: Options['lootTables'];
  private readonly top: FieldLocation;
  private readonly report: ProblemList;
  private readonly suggest: ReturnType<typeof suggester>;
  private readonly costs = new Map<string, Cost>();
  /** The tables that lead to the one being checked. */
  private readonly path = new Set<string>();

  constructor({ lootTables }: Pick<Options, 'lootTables'>, top: FieldLocation, report: ProblemList) {
    this.tables = lootTables;
    this.top = top;
    this.report = report;
    this.suggest = suggester(Object.keys(lootTables));
  }

  checkTables(): void {
    for (const name of Object.keys(this.tables)) this.table(name, within(this.top, 'lootTables', name));
  }

  /** What is refused costs nothing, so that each fault is reported once. */
  check(lines: readonly LootLine[], place: FieldLocation): Cost {
    const costs = lines.map((line, i) => this.line(line, within(place, i)));
    const rolls = costs.reduce((sum, cost) => sum + cost.rolls, 0);
    if (rolls <= LIMITS.lootRolls) return { rolls, depth: most(costs, 'depth') };
    const message = `can make ${rolls} rolls for one death, more than the limit of ${LIMITS.lootRolls}`;
    this.report.error(place, 'limit', message, 'Use fewer lines or rolls.');
    return FREE;
  }

  private line({ table, oneOf = [], rolls = 1 }: LootLine, place: FieldLocation): Cost {
    const inner =
      table === undefined
        ? oneOf.map((choice, i) => this.line(choice, within(place, 'oneOf', i)))
        : [this.table(table, within(place, 'table'))];
    const times = typeof rolls === 'number' ? rolls : rolls[1];
    // A line that is rolled no times is still gone through.
    return { rolls: Math.max(1, times * Math.max(1, most(inner, 'rolls'))), depth: most(inner, 'depth') };
  }

  private table(name: string, namedAt: FieldLocation): Cost {
    const { path, report } = this;
    if (!(name in this.tables)) {
      const fix = this.suggest(name, 'Add it to lootTables.');
      report.error(namedAt, 'unknown-loot-table', `unknown loot table ${quote(name)}`, fix);
      return FREE;
    }
    if (path.has(name)) {
      const names = [...path, name];
      const cycle = names.slice(names.indexOf(name)).map((each) => quote(each));
      report.error(namedAt, 'cycle', `loot tables make a cycle: ${cycle.join(' → ')}`, 'Take one of them out of it.');
      return FREE;
    }
    let cost = this.costs.get(name);
    if (!cost && path.size < LIMITS.lootNesting) {
      path.add(name);
      const { rolls, depth } = this.check(this.tables[name], within(this.top, 'lootTables', name));
      path.delete(name);
      this.costs.set(name, (cost = { rolls, depth: depth + 1 }));
    }
    if (cost && path.size + cost.depth <= LIMITS.lootNesting) return cost;
    const message = `loot table ${quote(name)} is nested more than ${LIMITS.lootNesting} deep`;
    report.error(namedAt, 'limit', message, 'Nest fewer tables.');
    return FREE;
  }
}

const most = (costs: Cost[], key: keyof Cost): number => costs.reduce((max, cost) => Math.max(max, cost[key]), 0);
