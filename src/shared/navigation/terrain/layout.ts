/** The ceiling of a span under open sky. */
export const SKY = 32_767;
/** No floor: the answer of a step that cannot be taken, and the ground of a solid column. */
export const NO_FLOOR = -32_768;
/** The ground of a column with a ceiling, deep fluid, lava, a fractional floor or several spans: those must be read. */
export const LAYERED = -32_767;
/** Fluid at least this deep is swum in. */
export const DEEP_FLUID = 2;
/** Floors, ceilings and depths are kept in these parts of a block, in which sums and 32-bit floats are exact. */
export const HEIGHT_PARTS = 256;

/** The eight ways in turn, from +x towards +z. The odd ones are diagonal. */
export const WAY_X = Int8Array.of(1, 1, 0, -1, -1, -1, 0, 1);
export const WAY_Z = Int8Array.of(0, 1, 1, 1, 0, -1, -1, -1);
