/** Makes loot tables of the files under `Server/Drops`. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { quote } from '../../../shared/base/text.ts';
import { LootChecker } from '../checks/loot-tables.ts';
import type { Written } from '../packs/json.ts';
import { type FieldLocation, within } from '../problems/location.ts';
import { ProblemList } from '../problems/problem-list.ts';
import { didYouMean } from '../problems/suggest.ts';
import { type Container, CONTAINER_TYPES, dropListSchema } from '../schema/drops.ts';
import { parseOrReport } from '../schema/issues.ts';
import { lootSchema } from '../schema/loot.ts';
import type { Options } from '../schema/options.ts';
import { checked, fieldOf, itemsOf, type Value } from './values.ts';

type Tables = Options['lootTables'];
type Line = Tables[string][number];

/** The list that is being compiled. */
interface Job {
  id: string;
  report: ProblemList;
  /** The tables made for its inner containers. */
  parts: string[];
  missing: Set<string>;
}

const ONCE = { chance: 1, count: [1, 1] } satisfies Line;

export class DropLists {
  /** Each list by its id, and its inner containers as `id/1`, `id/2` and so on. */
  readonly tables = Object.create(null) as Tables;
  readonly #files: ReadonlyMap<string, Written | undefined>;
  readonly #own: Tables;
  readonly #onMissing: (id: string, namedAt: FieldLocation) => void;
  readonly #missing = new Map<string, readonly string[]>();
  /** The lists that lead to the one being compiled. */
  readonly #path: string[] = [];
  readonly #limits = new FirstError();
  readonly #checker: LootChecker;

  /** `own` is the `lootTables` option, which wins on the same name. */
  constructor(
    files: ReadonlyMap<string, Written | undefined>,
    own: Tables,
    onMissing: (id: string, namedAt: FieldLocation) => void,
  ) {
    this.#files = files;
    this.#own = own;
    this.#onMissing = onMissing;
    this.#checker = new LootChecker({ lootTables: this.tables }, { source: { file: null }, path: [] }, this.#limits);
  }

  /** Compiles a list if need be, and gives the lists that it names and no pack has. Undefined if it is one of those. */
  find(id: string, namedAt: FieldLocation, report: ProblemList): readonly string[] | undefined {
    if (id in this.#own) {
      // The option's tables are checked with the options.
      this.tables[id] = [];
      return [];
    }
    if (this.#files.has(id)) return this.#missing.get(id) ?? this.#compile(id, report);
    this.#onMissing(id, namedAt);
    return undefined;
  }

  #compile(id: string, report: ProblemList): readonly string[] {
    const written = this.#files.get(id);
    const file = written && { ...written, value: withoutPluginTypes(written, report) };
    const { Container: top, Parent: parent } = checked(dropListSchema, file, report) ?? {};
    const job: Job = { id, report, parts: [], missing: new Set() };
    this.#path.push(id);
    if (top) this.tables[id] = this.#lines(top, within(file!.place, 'Container'), job);
    else this.tables[id] = parent === undefined ? [] : this.#named(parent, within(file!.place, 'Parent'), job);
    this.#path.pop();

    this.#checker.check([{ ...ONCE, table: id }], { source: { file: null }, path: [] });
    for (const table of [id, ...job.parts]) {
      // A recording reads them back through the schema, and the hash depends on the order of their keys.
      this.tables[table] = parseOrReport(lootSchema, this.tables[table], () => file!.place, report) ?? [];
    }
    if (this.#limits.take()) {
      const limits = `${LIMITS.lootNesting} deep or can make more than ${LIMITS.lootRolls} rolls`;
      const fix = 'Use fewer containers or rolls.';
      report.error(within(file!.place, 'Container'), 'limit', `drop list ${quote(id)} nests more than ${limits}`, fix);
      for (const part of job.parts) delete this.tables[part];
      this.tables[id] = [];
    }
    // A few are enough to show the way.
    this.#missing.set(id, [...job.missing].slice(0, 8));
    return this.#missing.get(id)!;
  }

  /** Lines that, each rolled once, give what the container gives. */
  #lines(container: Container, place: FieldLocation, job: Job): Line[] {
    if (container.Type === 'Empty') return [];
    if (container.Type === 'Droplist') return this.#named(container.DroplistId, within(place, 'DroplistId'), job);
    if (container.Type === 'Single') {
      const { ItemId: item, QuantityMin, QuantityMax } = container.Item;
      return item === undefined ? [] : [{ item, chance: 1, count: between(QuantityMin, QuantityMax) }];
    }
    const children = container.Containers.flatMap((child, index) => {
      const lines = this.#lines(child, within(place, 'Containers', index), job);
      return child.Weight > 0 ? [{ weight: child.Weight, lines }] : [];
    });
    if (container.Type === 'Multiple') {
      const round = children.flatMap(({ weight, lines }) => this.#withChance(lines, weight / 100, job));
      return this.#repeat(round, between(container.MinCount, container.MaxCount), job);
    }
    const rolls = between(container.RollsMin, container.RollsMax);
    if (children.length < 2) return this.#repeat(children[0]?.lines ?? [], rolls, job);
    const oneOf = children.map(({ weight, lines }) => {
      const [first = ONCE as Line] = lines;
      const isPlain = lines.length < 2 && !first.oneOf && first.rolls === undefined;
      return { weight, ...(isPlain ? first : this.#table(lines, job)) };
    });
    return this.#repeat([{ ...ONCE, oneOf }], rolls, job);
  }

  #withChance(lines: Line[], chance: number, job: Job): Line[] {
    if (lines.length === 0 || (chance >= 1 && lines.length === 1)) return lines;
    const line = this.#single(lines, job);
    return [{ ...line, chance: line.chance * Math.min(chance, 1) }];
  }

  #repeat(lines: Line[], rolls: [number, number], job: Job): Line[] {
    if (lines.length === 0 || (rolls[0] === 1 && rolls[1] === 1)) return lines;
    return [{ ...this.#single(lines, job), rolls }];
  }

  /** One line that is rolled once, and gives what these give. */
  #single(lines: Line[], job: Job): Line {
    return lines.length === 1 && lines[0].rolls === undefined ? lines[0] : this.#table(lines, job);
  }

  #table(lines: Line[], job: Job): Line {
    const table = `${job.id}/${job.parts.length + 1}`;
    job.parts.push(table);
    this.tables[table] = lines;
    return { ...ONCE, table };
  }

  #named(id: string, place: FieldLocation, { report, missing }: Job): Line[] {
    const path = this.#path;
    if (path.includes(id)) {
      const loop = [...path.slice(path.indexOf(id)), id].map((each) => quote(each)).join(' → ');
      // The game loads such lists, and stops where one comes round again.
      report.warn(place, 'cycle', `drop lists make a cycle, which ends here: ${loop}`, 'Take one of them out of it.');
      return [];
    }
    if (path.length >= LIMITS.lootNesting) {
      const message = `drop list ${quote(id)} is nested more than ${LIMITS.lootNesting} deep in ${quote(path[0])}`;
      report.error(place, 'limit', message, 'Nest fewer lists.');
      return [];
    }
    const inner = this.find(id, place, report);
    for (const each of inner ?? (id === 'Empty' ? [] : [id])) missing.add(each);
    return inner ? [{ ...ONCE, table: id }] : [];
  }
}

/** A plugin may add types of container. Each becomes an `Empty` of its weight, so that the other odds stay right. */
function withoutPluginTypes(holder: Value, report: ProblemList): unknown {
  const type = fieldOf(holder, 'Type');
  if (typeof type?.value === 'string' && type.value !== '' && didYouMean(type.value.trim(), CONTAINER_TYPES) === null) {
    const message = `the type ${quote(type.value)} is not the game's own, and drops nothing here`;
    report.warn(type.place, 'unknown-container', message, 'Check its spelling. Keep it if a plugin adds it.');
    return { Type: 'Empty', Weight: fieldOf(holder, 'Weight')?.value };
  }
  const inner = fieldOf(holder, 'Container') ?? fieldOf(holder, 'Containers');
  if (!inner) return holder.value;
  const value = Array.isArray(inner.value)
    ? itemsOf(inner).map((item) => withoutPluginTypes(item, report))
    : withoutPluginTypes(inner, report);
  return { ...(holder.value as object), [inner.place.path.at(-1)!]: value };
}

function between(min: number, max = Math.max(min, 1)): [number, number] {
  return [min, max];
}

/** Notes only that there has been an error, since the checker words it for tables that the user did not write. */
class FirstError extends ProblemList {
  #seen = false;

  override error(): void {
    this.#seen = true;
  }

  take(): boolean {
    const seen = this.#seen;
    this.#seen = false;
    return seen;
  }
}
