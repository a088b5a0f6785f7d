/** Works out which roles are in which groups. */
import { LIMITS } from '../../../shared/base/limits.ts';
import { counted, quote } from '../../../shared/base/text.ts';
import type { Dialect } from '../../../shared/content/rules.ts';
import { type FieldLocation, within } from '../problems/location.ts';
import type { ProblemList } from '../problems/problem-list.ts';
import { suggester } from '../problems/suggest.ts';
import type { AssetFile } from '../schema/assets.ts';
import type { Options } from '../schema/options.ts';
import type { Definition, Definitions } from './definitions.ts';
import { GAME_GROUPS, GIVE_ASSETS } from './game-names.ts';
import { NameIndex } from './name-index.ts';

type GroupFile = Definition<AssetFile<'groups'>>;

interface Members {
  roles: ReadonlySet<string>;
  /** The longest chain of groups below this one. */
  depth: number;
}

const STEPS = [
  ['Include', 'add'],
  ['Exclude', 'delete'],
] as const;

class TooMuchWork extends Error {}

export class Groups {
  readonly #files: Map<string, GroupFile>;
  readonly #options: Options;
  readonly #report: ProblemList;
  readonly #roles: ReadonlySet<string>;
  readonly #fromTemplates = new Map<string, string[]>();
  readonly #known: ReadonlySet<string>;
  readonly #roleIndex: NameIndex;
  readonly #groupIndex: NameIndex;
  readonly #suggest: ReturnType<typeof suggester>;
  readonly #members = new Map<string, Members>();
  #work = 0;

  constructor(
    files: Definitions<AssetFile<'groups'>>,
    options: Options,
    roles: ReadonlySet<string>,
    report: ProblemList,
  ) {
    this.#files = new Map(files.valid.map((file) => [file.id, file]));
    this.#options = options;
    this.#report = report;
    this.#roles = roles;
    for (const [role, template] of Object.entries(options.templates)) {
      for (const group of template.groups) {
        if (!this.#fromTemplates.get(group)?.push(role)) this.#fromTemplates.set(group, [role]);
      }
    }
    this.#known = new Set([...files.ids, ...Object.keys(options.groups), ...this.#fromTemplates.keys()].toSorted());
    this.#roleIndex = new NameIndex(roles, (work) => this.#spend(work));
    this.#groupIndex = new NameIndex(this.#known, (work) => this.#spend(work));
    this.#suggest = suggester(this.#known);
  }

  warnIfUnknown(group: string, place: FieldLocation, dialect: Dialect): void {
    if (this.#known.has(group)) return;
    if (dialect === 'game' && GAME_GROUPS.has(group)) {
      this.#report.note(place, 'game-group', `group ${quote(group)} is the game's, and is empty here`, GIVE_ASSETS);
      return;
    }
    const fix = this.#suggest(group, "Add it to the groups option, to a template's groups, or to Server/NPC/Groups.");
    this.#report.warn(place, 'unknown-group', `group ${quote(group)} is not defined, so it is empty`, fix);
  }

  /** Every role, with its groups, both sorted. */
  byRole(top: FieldLocation): Map<string, string[]> {
    const groupsByRole = new Map([...this.#roles].toSorted().map((role): [string, string[]] => [role, []]));
    try {
      for (const group of this.#known) {
        for (const role of this.#membersOf(group, []).roles) groupsByRole.get(role)!.push(group);
      }
    } catch (error) {
      if (!(error instanceof TooMuchWork)) throw error;
      const message = `sorting roles into groups takes more than ${counted(LIMITS.groupMatches, 'comparison')}`;
      this.#report.error(within(top, 'groups'), 'limit', message, 'Use fewer groups, or narrower patterns.');
    }
    return groupsByRole;
  }

  #membersOf(group: string, outer: readonly string[]): Members {
    let members = this.#members.get(group);
    if (members) return members;
    const file = this.#files.get(group);
    const roles = new Set<string>();
    const apply = (names: Iterable<string>, action: 'add' | 'delete'): void => {
      for (const name of names) {
        roles[action](name);
        this.#spend(1);
      }
    };
    let depth = 0;
    for (const [verb, action] of STEPS) {
      if (!file) break;
      for (const pattern of file.value[`${verb}Roles`]) apply(this.#roleIndex.matching(pattern), action);
      for (const inner of this.#innerGroups(file, `${verb}Groups`, [...outer, group])) {
        apply(inner.roles, action);
        depth = Math.max(depth, inner.depth + 1);
      }
    }
    // After the file's exclusions: what the host says of its own world outranks a pack.
    for (const pattern of this.#options.groups[group] ?? []) apply(this.#roleIndex.matching(pattern), 'add');
    apply(this.#fromTemplates.get(group) ?? [], 'add');
    members = { roles, depth };
    this.#members.set(group, members);
    return members;
  }

  *#innerGroups(file: GroupFile, key: 'IncludeGroups' | 'ExcludeGroups', chain: readonly string[]): Generator<Members> {
    for (const [index, pattern] of file.value[key].entries()) {
      const place = file.at(key, index);
      const isPattern = pattern.includes('*');
      if (!isPattern) this.warnIfUnknown(pattern, place, file.dialect);
      for (const group of this.#groupIndex.matching(pattern)) {
        this.#spend(1);
        if (isPattern && group === file.id) continue;
        if (chain.includes(group)) {
          const loop = [...chain.slice(chain.indexOf(group)), group].join(' → ');
          this.#report.error(place, 'cycle', `the group contains itself: ${loop}`, 'Remove one of these links.');
          continue;
        }
        const members = chain.length > LIMITS.nesting ? undefined : this.#membersOf(group, chain);
        if (members && members.depth < LIMITS.nesting) yield members;
        else this.#report.error(place, 'limit', `groups nest more than ${LIMITS.nesting} deep`, 'Flatten them.');
      }
    }
  }

  #spend(work: number): void {
    this.#work += work;
    if (this.#work > LIMITS.groupMatches) throw new TooMuchWork();
  }
}
