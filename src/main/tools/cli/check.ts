import { counted, printable } from '../../../shared/base/text.ts';
import type { Dialect } from '../../../shared/content/rules.ts';
import { NO_SIGN, type PackReading } from '../../content/load/dialects.ts';
import { isPack } from '../../content/load/pack-files.ts';
import { parseWorldFile } from '../../content/load/world-file.ts';
import { printProblems } from '../../content/problems/print.ts';
import { examineWithStore } from '../../database/content.ts';
import { formatRoleReports } from './role-reports.ts';
import { examineMesh } from '../../mesh/load.ts';
import { withBakeProgress } from './baking.ts';

export { formatProblems, printProblems } from '../../content/problems/print.ts';

export interface CheckFlags {
  /** Fail on warnings too. */
  strict?: boolean;
  json?: boolean;
  dialect?: Dialect;
}

/** Says in which dialect a pack was read, and why. */
export function describeReading({ path, dialect, reason }: PackReading): string {
  const advice = reason === NO_SIGN.reason ? ' If it is made for the game, use --dialect game.' : '';
  return `${path} is read in the ${dialect} dialect, as ${reason}.${advice}`;
}

/** `teeming check`: prints every problem of a world file or a pack, and gives the exit status. */
export async function checkCommand(path: string, flags: CheckFlags = {}): Promise<number> {
  const { options, origin } = (await isPack(path))
    ? { options: { assets: path }, origin: undefined }
    : await parseWorldFile(path);
  const given = withBakeProgress(flags.dialect ? { ...options, dialect: flags.dialect } : options);
  const content = await examineWithStore(given, origin);
  await examineMesh(content);
  const { rules, packs, errors, warnings, notes, roleReports: roles } = content;

  if (flags.json) {
    process.stdout.write(`${printable(JSON.stringify({ rules, packs, roles, errors, warnings, notes }))}\n`);
  } else {
    for (const pack of packs) process.stdout.write(`${printable(describeReading(pack))}\n`);
    for (const line of formatRoleReports(roles)) process.stdout.write(`${line}\n`);
    printProblems(content, process.stdout);
    const found = [counted(rules, 'rule'), ...(roles.length > 0 ? [counted(roles.length, 'role')] : [])];
    const totals = [...found, counted(errors.length, 'error'), counted(warnings.length, 'warning')];
    process.stdout.write(`${totals.join(', ')}\n`);
  }
  return errors.length > 0 || (flags.strict && warnings.length > 0) ? 1 : 0;
}
