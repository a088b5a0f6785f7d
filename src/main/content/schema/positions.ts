import type { Located } from '../../../shared/base/geometry.ts';

export const locate = (at: readonly number[]): Located => ({ x: at[0], y: at[1], z: at[2] });
