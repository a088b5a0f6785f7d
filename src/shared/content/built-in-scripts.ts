/** The built-in scripts that a template may start its creatures with. */
export const Script = { idle: 0, patrol: 1, rangeDetector: 2, combat: 3 } as const;

const BY_NAME = new Map<string, number>([
  ...Object.entries(Script),
  ['CreatureIdleScript', Script.idle],
  ['CreaturePatrolScript', Script.patrol],
  ['CreatureRangeDetectorScript', Script.rangeDetector],
  ['CreatureCombatScript', Script.combat],
]);

export function builtInScript(name: string): number | undefined {
  return BY_NAME.get(name);
}

/** The shortest and longest wait of an idle creature between walks. */
export const REST_SECONDS = [2, 6] as const;

/** How far the range detector looks when its template does not say. */
export const DEFAULT_DETECTION_RANGE = 10;

/** How long a creature keeps after a target that it cannot reach. */
export const GIVE_UP_SECONDS = 5;
