/**
 * Raise this with any change that gives the same content and inputs other events or another hash. A replay then says
 * that behaviour has changed, where it would have blamed the recording. test/main/persistence/recording/golden.test.ts holds it.
 */
export const SIMULATION_VERSION = 2;
