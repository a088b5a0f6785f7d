import { type Located, rowPoint } from '../shared/geometry.ts';
import { byCodeUnit } from '../shared/order.ts';
import { JUST_JOINED, type Players } from '../shared/players.ts';
import { nameKey } from '../shared/random.ts';
import type { SharedState } from '../shared/state.ts';
import { Blocks } from './storage/blocks.ts';

export interface Player {
  readonly key: string;
  readonly row: number;
  /** Differs each time that a key joins. */
  readonly serial: number;
  team: string | null;
  class: string | null;
  level: number;
  experience: number;
  /** Both null if the host keeps its health. */
  health: number | null;
  maxHealth: number | null;
  alive: boolean;
  targetable: boolean;
  isProtected: boolean;
}

/** The players, and the part of them that workers see. */
export class Roster {
  readonly byKey = new Map<string, Player>();
  readonly byRow: (Player | undefined)[] = [];
  readonly table: Players['table'];
  private readonly players: Players;
  private readonly rows: Blocks;
  private readonly keyRows: Blocks;
  private sorted: Player[] = [];
  private newcomers: Player[] = [];
  private lastNumber = 0;
  private hasMoved = false;
  private hasNewKeys = false;

  constructor({ memory, players }: SharedState) {
    this.players = players;
    this.table = players.table;
    this.rows = new Blocks(memory, players.table);
    this.keyRows = new Blocks(memory, players.keys);
  }

  get rowCount(): number {
    return this.rows.end;
  }

  join(fields: Omit<Player, 'row' | 'serial'>, at: Located): Player {
    const { key } = fields;
    const player = { ...fields, row: this.rows.take(), serial: this.nextNumber() };
    const { table } = this;
    const keyAt = this.keyRows.take(key.length);
    for (let i = 0; i < key.length; i++) this.players.keys.units[keyAt + i] = key.charCodeAt(i);
    table.keyAt[player.row] = keyAt;
    table.keyLength[player.row] = key.length;
    table.serial[player.row] = player.serial;
    table.phase[player.row] = JUST_JOINED;
    this.byKey.set(key, player);
    this.byRow[player.row] = player;
    this.sorted.push(player);
    this.newcomers.push(player);
    this.hasNewKeys = true;
    this.move(player, at.x, at.y, at.z);
    this.update(player);
    return player;
  }

  leave({ key, row }: Player): void {
    this.keyRows.release(this.table.keyAt[row], key.length);
    this.rows.release(row);
    this.byKey.delete(key);
    this.byRow[row] = undefined;
    this.hasMoved = this.hasNewKeys = true;
  }

  move({ row }: Player, x: number, y: number, z: number): void {
    const { table } = this;
    table.x[row] = x;
    table.y[row] = y;
    table.z[row] = z;
    this.hasMoved = true;
  }

  position({ row }: Player): Located {
    return rowPoint(this.table, row);
  }

  /** Call after changing whether a player is alive, targetable or protected. */
  update({ row, alive, targetable, isProtected }: Player): void {
    const { table } = this;
    const isOpen = alive && targetable && !isProtected;
    if (isOpen !== (table.life[row] !== 0)) {
      table.life[row] = isOpen ? this.nextNumber() : 0;
      table.seats[row] = 0;
    }
    table.alive[row] = +alive;
    this.hasMoved = true;
  }

  /** By key. */
  inOrder(): readonly Player[] {
    if (this.hasNewKeys) {
      this.sorted = this.sorted.filter((player) => this.byRow[player.row] === player);
      this.sorted.sort((a, b) => byCodeUnit(a.key, b.key));
      this.sorted.forEach(({ row }, rank) => (this.table.rank[row] = rank));
      this.hasNewKeys = false;
    }
    return this.sorted;
  }

  /** Brings the ranks and the grid up to date. */
  index(): void {
    this.inOrder();
    if (!this.hasMoved) return;
    const { alive } = this.table;
    const { grid } = this.players;
    grid.clear();
    for (let row = 0; row < this.rowCount; row++) if (alive[row] === 1) grid.insert(row);
    this.hasMoved = false;
  }

  /** After its first tick, a player takes its turn with the rest. */
  settleNewcomers(watchTicks: number): void {
    for (const player of this.newcomers) {
      if (this.byRow[player.row] === player) this.table.phase[player.row] = nameKey(player.key) % watchTicks;
    }
    this.newcomers = [];
  }

  private nextNumber(): number {
    this.lastNumber = (this.lastNumber % 0x7fff_ffff) + 1;
    return this.lastNumber;
  }
}
