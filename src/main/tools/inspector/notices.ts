import { counted } from '../../../shared/base/text.ts';
import { formatProblems } from '../../content/problems/print.ts';
import type { Problem } from '../../content/problems/problem.ts';
import { clip, type Notice } from '../../queries/map/protocol.ts';

const MAX_LINES = 20;
const MAX_LINE = 600;

export function noticeOf(level: Notice['level'], title: string, lines: readonly string[] = []): Notice {
  const shown = lines.slice(0, MAX_LINES).map((line) => clip(line, MAX_LINE));
  if (lines.length > MAX_LINES) shown.push(`… and ${counted(lines.length - MAX_LINES, 'more line')}`);
  return { level, title: clip(title, MAX_LINE), lines: shown };
}

/** Without its line, which an edit above it would move. */
const identityOf = ({ file, field, message }: Problem): string => [file, field, message].join('\0');

/** A real pack has warnings by the dozen, so those that came with a reload are set apart. */
export function warningNotices(warnings: readonly Problem[], atStart: readonly Problem[]): Notice[] {
  const known = new Set(atStart.map(identityOf));
  const old = warnings.filter((warning) => known.has(identityOf(warning)));
  const fresh = warnings.filter((warning) => !known.has(identityOf(warning)));
  return [
    noticeOf('warning', `Reloaded, with ${counted(fresh.length, 'new warning')}`, formatProblems({ warnings: fresh })),
    noticeOf('note', `The content has ${counted(old.length, 'warning')}`, formatProblems({ warnings: old })),
  ].filter(({ lines }) => lines.length > 0);
}
