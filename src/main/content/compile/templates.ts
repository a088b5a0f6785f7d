import { secondsToTicks } from '../../../shared/base/time.ts';
import { builtInScript, DEFAULT_DETECTION_RANGE, Script } from '../../../shared/content/built-in-scripts.ts';
import type { Spell, Template } from '../../../shared/content/compiled.ts';
import { NO_ROUTINE } from '../../../shared/tables/creatures/record.ts';
import type { LoadedContent } from '../load/load.ts';
import { DEFAULT_TEMPLATE } from '../schema/templates.ts';
import type { TerrainNames } from '../terrain/names.ts';
import { compileMovement } from './bodies.ts';
import { dataJson, overridesOf } from './variants.ts';

const EYE_SHARE = 0.75;

/** A role that no template defines gets the defaults, and is aggressive if it is in that group. */
export function compileTemplate(
  name: string,
  loaded: LoadedContent,
  names: TerrainNames,
  overrides?: string,
): Template {
  const { options, spawnRules, code } = loaded;
  const allGroups = spawnRules.groupsByRole.get(name) ?? [];
  const aggressive = allGroups.includes('Aggressive') ? { detectionRange: DEFAULT_DETECTION_RANGE } : {};
  const base = Object.hasOwn(options.templates, name)
    ? options.templates[name]
    : { ...DEFAULT_TEMPLATE, ...aggressive };
  const given = overrides === undefined ? base : { ...base, ...overridesOf({ overrides }) };
  // A variant stays in the groups whose patterns match its name.
  const groups =
    given.groups === base.groups
      ? allGroups
      : [...new Set([...allGroups.filter((group) => !base.groups.includes(group)), ...given.groups])];
  const { tickRate } = options;
  const ticks = (ms: number): number => secondsToTicks(ms / 1000, tickRate);
  const routine = builtInScript(given.script) ?? NO_ROUTINE;
  const custom = routine === NO_ROUTINE ? code.script(given.script)! : null;
  const looks = routine !== Script.combat;
  const playerRange = given.detectionRange ?? (routine === Script.rangeDetector ? DEFAULT_DETECTION_RANGE : 0);
  const ownSpells = new Set(given.spellIds);
  const { body, roamBody, pushedBody, avoids, flyHeight, walkStep, runStep, swimStep } = compileMovement(
    given,
    tickRate,
    names,
  );
  return {
    name,
    routine,
    customScript: custom ? given.script : null,
    memory: Object.entries(custom?.memory ?? {}).map(([key, initial]) => ({ name: key, initial })),
    health: given.health,
    experience: given.experience,
    respawnTicks: ticks(given.respawnTimerMs),
    corpseTicks: ticks(given.bodyRemoveTimerMs),
    walkStep,
    runStep,
    swimStep,
    body,
    roamBody,
    pushedBody,
    avoids,
    flyHeight,
    eyeHeight: given.height * EYE_SHARE,
    radius: given.radius,
    roamRadius: given.roamRadius,
    playerRange: looks && given.attacksPlayers ? playerRange : 0,
    creatureRange: looks && given.hostileTo.length > 0 ? (given.detectionRange ?? DEFAULT_DETECTION_RANGE) : 0,
    leash: given.maxChaseDistance,
    reach: given.attackRange + Math.max(given.radius, (given.width - 1) / 2),
    attackDamage: given.attackDamage,
    attackTicks: ticks(given.attackIntervalMs),
    attackApplies: [given.attackApplies].flat(),
    immuneTo: given.immuneTo,
    keepDistance: given.keepDistance,
    attacksPlayers: given.attacksPlayers,
    stats: Object.freeze({ ...given.stats }),
    spells: [...new Set([...ownSpells, ...(custom?.spells ?? [])])].map((id): Spell => {
      const { damage, heal, range, cooldownMs, castMs, applies, radius, lingerMs, everyMs } = options.spells[id];
      const amount = damage ?? heal ?? 0;
      return {
        id,
        heals: heal !== undefined,
        amount,
        range,
        cooldownTicks: ticks(cooldownMs),
        castTicks: ticks(castMs),
        applies: [applies].flat(),
        hasAmount: (damage ?? heal) !== undefined,
        radius,
        lingerTicks: ticks(lingerMs),
        everyTicks: Math.max(1, ticks(everyMs)),
      };
    }),
    ownSpells: ownSpells.size,
    whenHit: given.whenHit,
    // 55 is not below 0.55 × 100, though the product comes out a hair above it.
    fleeHealth: Math.ceil(given.fleeBelow * given.health * (1 - 1e-14)),
    helpRange: given.helpRange,
    groups,
    hostileTo: given.hostileTo,
    friendlyTo: given.friendlyTo,
    evades: given.evades ?? options.evades,
    regenPerSecond: given.regenPerSecond ?? options.regenPerSecond,
    loot: given.loot,
    overrides,
    scriptData: custom ? dataJson(given.data) : undefined,
  };
}
