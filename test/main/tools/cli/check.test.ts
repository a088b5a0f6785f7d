import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { checkCommand, type CheckFlags } from '../../../../src/main/tools/cli/check.ts';
import { folderOf, habitat, SPAWN } from '../../content/load/support.ts';

async function check(path: string, flags: CheckFlags = {}): Promise<{ status: number; lines: string[] }> {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    const status = await checkCommand(path, flags);
    const output = write.mock.calls.map(([text]) => text).join('');
    return { status, lines: output.trimEnd().split('\n') };
  } finally {
    write.mockRestore();
  }
}

const packOf = (fields: object): string => folderOf({ [`${SPAWN}/World/Fen.json`]: { ...habitat, ...fields } });

test('repeated warnings are folded for people and not for programs, and fail only when strict', async () => {
  const pack = packOf({ NPCs: ['Newt', 'Toad', 'Heron', 'Toad'].map((Id) => ({ Id })) });
  expect(await check(pack)).toEqual({
    status: 0,
    lines: [
      expect.stringContaining('is read in the docs dialect'),
      expect.stringContaining('Fen.json:7:13: NPCs[0].Id: role "Newt" has no template'),
      '    and 3 more places, naming Toad, Heron',
      '1 rule, 0 errors, 4 warnings',
    ],
  });
  const { status, lines } = await check(pack, { json: true, strict: true });
  expect(status).toBe(1);
  expect(JSON.parse(lines[0])).toMatchObject({ rules: 1, errors: [], warnings: Array(4).fill(expect.any(Object)) });
});

test('it says in which dialect a pack is read, and why', async () => {
  const pack = packOf({ LightRanges: { Light: [0, 50] } });
  const first = async (flags: CheckFlags) => (await check(pack, flags)).lines[0];
  expect(await first({})).toBe(`${pack} is read in the game dialect, as Fen.json has a light bound above 15.`);
  expect(await first({ dialect: 'docs' })).toBe(`${pack} is read in the docs dialect, as that dialect was asked for.`);
  expect(JSON.parse(await first({ json: true })).packs).toMatchObject([{ path: pack, dialect: 'game' }]);
});

test('errors give status 1, and control characters never reach the terminal', async () => {
  const root = folderOf({ 'a\u001b[2J.json': { 'b\u001b\u009b\u202e\n': 1, bots: -1 } });
  const { status, lines } = await check(join(root, 'a\u001b[2J.json'));
  expect(status).toBe(1);
  expect(lines).toHaveLength(3);
  expect(lines.join('')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect((await check(join(root, 'gone'))).status).toBe(1);
});
