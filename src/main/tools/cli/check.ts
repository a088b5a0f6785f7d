import { counted, printable } from '../../../shared/base/text.ts';
import type { Dialect } from '../../../shared/content/rules.ts';
import { parseWorldFile } from '../../content/load/world-file.ts';
import { isPack } from '../../content/packs/pack-files.ts';
import { printProblems } from '../../content/problems/print.ts';
import { examineWithStore } from '../../database/content.ts';
import { examineMesh } from '../../mesh/load.ts';
import { withBakeProgress } from './baking.ts';
import { describeReading, withEarlierPacks } from './packs.ts';
import { formatRoleReports } from './role-reports.ts';

export interface CheckFlags {
  /** Fail on warnings too. */
  strict?: boolean;
  json?: boolean;
  dialect?: Dialect;
  assets?: string[];
}

/** `teeming check`: prints every problem of a world file or a pack, and gives the exit status. */
export async function checkCommand(path: string, flags: CheckFlags = {}): Promise<number> {
  const { options, origin } = (await isPack(path))
    ? { options: { assets: path }, origin: undefined }
    : await parseWorldFile(path);
  const given = withBakeProgress(
    withEarlierPacks(flags.dialect ? { ...options, dialect: flags.dialect } : options, flags.assets),
  );
  const content = await examineWithStore(given, origin);
  await examineMesh(content);
  const { rules, errors, warnings, notes, roleReports: roles } = content;

  if (flags.json) {
    const packs = content.packs.map(({ path: root, dialect, reason }) => ({ path: root, dialect, reason }));
    process.stdout.write(`${printable(JSON.stringify({ rules, packs, roles, errors, warnings, notes }))}\n`);
  } else {
    for (const pack of content.packs) process.stdout.write(`${printable(describeReading(pack))}\n`);
    for (const line of formatRoleReports(roles)) process.stdout.write(`${line}\n`);
    printProblems(content, process.stdout);
    const found = [counted(rules, 'rule'), ...(roles.length > 0 ? [counted(roles.length, 'role')] : [])];
    const totals = [...found, counted(errors.length, 'error'), counted(warnings.length, 'warning')];
    process.stdout.write(`${totals.join(', ')}\n`);
  }
  return errors.length > 0 || (flags.strict && warnings.length > 0) ? 1 : 0;
}
