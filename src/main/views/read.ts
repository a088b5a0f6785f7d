import type { Sim } from '../sim.ts';
export interface View {
  entered: unknown[];
  changed: unknown[];
  left: number[];
}
export function readView(_sim: Sim, _player: string): View | undefined {
  throw new Error('not built');
}
