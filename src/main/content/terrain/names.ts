import { LIMITS } from '../../../shared/base/limits.ts';
import { matchesPattern } from '../../../shared/base/pattern.ts';
import type { BlockSet } from '../../../shared/content/rules.ts';
import type { SharedState } from '../../../shared/jobs/shared-state.ts';
import { LAVA } from '../../../shared/navigation/navigation.ts';

/** Numbers for the names of blocks, environments and fluids; and which block sets each name is in. */
export class TerrainNames {
  readonly list = ['', LAVA.name];
  private readonly numbers = new Map(this.list.map((name, number) => [name, number]));
  private readonly state: SharedState;
  private blockSets: readonly BlockSet[] = [];

  constructor(state: SharedState) {
    this.state = state;
  }

  hasRoomFor(names: Iterable<string>): boolean {
    const unknown = new Set<string>();
    for (const name of names) if (!this.numbers.has(name)) unknown.add(name);
    return this.list.length + unknown.size <= LIMITS.terrainNames;
  }

  numberOf(name: string): number {
    let number = this.numbers.get(name);
    if (number === undefined) {
      number = this.list.push(name) - 1;
      this.numbers.set(name, number);
      this.sortIntoSets(number);
    }
    return number;
  }

  useBlockSets(blockSets: readonly BlockSet[]): void {
    this.blockSets = blockSets;
    this.list.forEach((_, number) => this.sortIntoSets(number));
  }

  private sortIntoSets(number: number): void {
    const table = this.state.sources.blockSets;
    const matches = (pattern: string): boolean => matchesPattern(pattern, this.list[number]);
    this.state.memory.reserve(table, (number + 1) * this.blockSets.length);
    this.blockSets.forEach(({ include, exclude }, set) => {
      table.member[number * this.blockSets.length + set] = +(include.some(matches) && !exclude.some(matches));
    });
  }
}
