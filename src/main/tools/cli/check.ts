import { counted, printable } from '../../../shared/base/text.ts';
import type { Dialect } from '../../../shared/content/rules.ts';
import { isPack } from '../../content/load/pack-files.ts';
import { parseWorldFile } from '../../content/load/world-file.ts';
import { printProblems } from '../../content/problems/print.ts';
import { examineWithStore } from '../../database/content.ts';

export { formatProblems, printProblems } from '../../content/problems/print.ts';

export interface CheckFlags {
  /** Fail on warnings too. */
  strict?: boolean;
  json?: boolean;
  dialect?: Dialect;
}

/** What to say of a pack that seems made for the game and is being read in the other dialect, or null. */
export function dialectNote(content: { looksLikeGame: boolean; spawnRules: { dialect: Dialect } }): string | null {
  if (!content.looksLikeGame || content.spawnRules.dialect === 'game') return null;
  return 'These rules look made for the game. To read them as it does, use --dialect game.';
}

/** `teeming check`: prints every problem of a world file or a pack, and gives the exit status. */
export async function checkCommand(path: string, flags: CheckFlags = {}): Promise<number> {
  const { options, origin } = (await isPack(path))
    ? { options: { assets: path }, origin: undefined }
    : await parseWorldFile(path);
  const content = await examineWithStore(flags.dialect ? { ...options, dialect: flags.dialect } : options, origin);
  const { rules, errors, warnings } = content;
  const note = dialectNote(content);

  if (flags.json) {
    process.stdout.write(`${printable(JSON.stringify({ rules, errors, warnings }))}\n`);
    if (note) process.stderr.write(`${note}\n`);
  } else {
    printProblems(content, process.stdout);
    if (note) process.stdout.write(`${note}\n`);
    const totals = [counted(rules, 'rule'), counted(errors.length, 'error'), counted(warnings.length, 'warning')];
    process.stdout.write(`${totals.join(', ')}\n`);
  }
  return errors.length > 0 || (flags.strict && warnings.length > 0) ? 1 : 0;
}
