import type { Located } from '../../../shared/base/geometry.ts';
import type { Position } from './fields.ts';

export const locate = (at: readonly number[]): Located => ({ x: at[0], y: at[1], z: at[2] });
export const toPosition = ({ x, y, z }: Located): Position => [x, y, z];
