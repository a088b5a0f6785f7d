/** The keys of role and attitude files that Teeming reads. Such files have many more, which it leaves alone. */
import { z } from 'zod';
import { LIMITS } from '../../../shared/base/limits.ts';
import { name } from './fields.ts';
import { gameFields, names, parent, range } from './rule-fields.ts';

export const roleType = z
  .enum(['Generic', 'Abstract', 'Variant', 'Component'])
  .describe('Generic is a whole role, Abstract a base, Variant a change to a base, and Component no creature.');
export type RoleType = z.output<typeof roleType>;

export const anyObject = z.record(z.string(), z.unknown());
export const anyList = z.array(z.unknown());
export const amount = z.number().min(0);
export const expression = z.string().describe('A parameter, or an expression of parameters.');
export const controllerType = name.describe('Walk, Fly or Dive.');

const id = z.string().max(LIMITS.nameLength);
const attitude = z.enum(['Hostile', 'Neutral', 'Ignore', 'Friendly', 'Revered']);

export const ROLE_KEYS = {
  MaxHealth: z.number().positive().describe('Becomes health.'),
  MaxSpeed: amount.describe('Becomes speedRun, in blocks a second.'),
  WanderRadius: amount.describe('Becomes roamRadius, in blocks.'),
  HardLeashDistance: amount.describe('Becomes maxChaseDistance, in blocks.'),
  AttackDistance: amount.describe('Becomes attackRange, in blocks.'),
  AttackPauseRange: range(amount).describe('Seconds between attacks. Its middle becomes attackIntervalMs.'),
  ViewRange: amount.describe('The larger of this and HearingRange becomes detectionRange, in blocks.'),
  HearingRange: amount.describe('The larger of this and ViewRange becomes detectionRange, in blocks.'),
  DefaultPlayerAttitude: attitude.describe('Helps to tell whether it attacks players.'),
  DefaultNPCAttitude: attitude.describe('Hostile makes a role that spares players attack the Aggressive group.'),
  AttitudeGroup: id.describe('A file under Server/NPC/Attitude/Roles. Becomes hostileTo and friendlyTo.'),
  DropList: id.describe('A file under Server/Drops. Becomes loot.'),
  Appearance: id.describe('Becomes data.appearance.'),
};
export type RoleKey = keyof typeof ROLE_KEYS;

export const CONTROLLER_KEYS = {
  MaxWalkSpeed: amount.describe('For Walk. Becomes speedRun, in blocks a second.'),
  MaxClimbHeight: amount.describe('For Walk. Becomes stepHeight, in blocks.'),
  MaxDropHeight: amount.describe('For Walk. Becomes dropHeight, in blocks.'),
  MaxHorizontalSpeed: amount.describe('For Fly. Becomes speedRun, in blocks a second.'),
  MinHeightOverGround: amount.describe('For Fly. The lower end of flyHeight, in blocks.'),
  MaxHeightOverGround: amount.describe('For Fly. The upper end of flyHeight, in blocks.'),
  MaxSwimSpeed: amount.describe('For Dive. Becomes speedSwim, in blocks a second.'),
};
export type ControllerKey = keyof typeof CONTROLLER_KEYS;

export const attitudeGroupSchema = z.strictObject({
  Parent: parent,
  Tags: gameFields.Tags,
  Groups: z
    .strictObject({
      Hostile: names.optional().describe('The groups that it attacks. Becomes hostileTo.'),
      Neutral: names.optional().describe('Has no effect here.'),
      Ignore: names.optional().describe('Becomes friendlyTo.'),
      Friendly: names.optional().describe('Becomes friendlyTo.'),
      Revered: names.optional().describe('Becomes friendlyTo.'),
    })
    .optional()
    .describe('The ids of groups, by the attitude to them.'),
});
