import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { ZipFile } from 'yazl';
import { examineContent, type Origin } from '../../../../src/main/content/load/load.ts';
import { parseWorldFile } from '../../../../src/main/content/load/world-file.ts';
import { ContentError, type Problem } from '../../../../src/main/content/problems/problem.ts';
import { dataPath, RULE_PAGE } from '../../../support/shared-data.ts';

export const SPAWN = 'Server/NPC/Spawn';
export const NPCs = [{ Id: 'Newt' }];
export const templates = { Newt: {} };
export const habitat = { Environments: ['Bog'], NPCs };

/** Writes files to a folder that lasts for this test. Text and bytes go as they are, and the rest as JSON. */
export function folderOf(files: Record<string, unknown>): string {
  const root = mkdtempSync(join(tmpdir(), 'teeming pack é '));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    const asIs = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(path, asIs ? content : JSON.stringify(content, null, 2));
  }
  return root;
}

/** Each problem as `code field`. */
export function brief(problems: readonly Problem[]): string[] {
  return problems.map(({ code, field }) => `${code} ${field}`.trim());
}

export async function errorsOf(options: unknown): Promise<string[]> {
  return brief((await checkContent(options)).errors);
}

/** The example rules of the document that defines the format: a beacon, a world rule, a marker and a suppression. */
export function sourceExamples(): string[] {
  return readFileSync(dataPath(RULE_PAGE), 'utf8').match(/^\{$.*?^\}$/gms) ?? [];
}

/** Reads a world file, and throws its errors together with those of its options and their packs. */
export async function readWorldFile(path: string) {
  const file = await parseWorldFile(path);
  if (file.origin.errors.length === 0) return file;
  const { errors, warnings } = await checkContent(file.options, file.origin);
  throw new ContentError(errors, warnings);
}

export async function checkContent(options: unknown, origin?: Origin) {
  const { rules, errors, warnings } = await examineContent(options, origin);
  return { rules, errors, warnings };
}

/** Packs files as `folderOf` writes them, into an archive of this name. */
export async function archiveOf(name: string, files: Record<string, unknown>): Promise<string> {
  const zip = new ZipFile();
  for (const [path, content] of Object.entries(files)) {
    const asIs = typeof content === 'string' || content instanceof Uint8Array;
    zip.addBuffer(Buffer.from(asIs ? content : JSON.stringify(content, null, 2)), path);
  }
  zip.end();
  return join(folderOf({ [name]: await buffer(zip.outputStream) }), name);
}
