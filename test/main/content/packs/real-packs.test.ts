import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadContent } from '../../../../src/main/content/load/load.ts';
import { formatProblems } from '../../../../src/main/content/problems/print.ts';
import { dataPath, hasData, RULE_PAGE } from '../../../support/shared-data.ts';
import { brief, checkContent, folderOf, sourceExamples, SPAWN } from '../load/support.ts';

function mods(): string[] {
  const items = readdirSync(dataPath('hytale'), { withFileTypes: true });
  return items.filter((item) => item.isDirectory()).map((item) => dataPath('hytale', item.name));
}

describe.skipIf(!hasData('hytale'))('packs that other people made', () => {
  test.each(['docs', 'game'])('all 53 spawn files load in the %s dialect', async (dialect) => {
    let rules = 0;
    const others: string[] = [];
    for (const assets of mods()) {
      const { spawnRules, warnings } = await loadContent({ assets, dialect });
      rules +=
        spawnRules.beacons.length + spawnRules.world.length + spawnRules.markers.length + spawnRules.suppression.length;
      others.push(...brief(warnings.filter(({ code }) => !/^unknown-(role|block-set|group)$/.test(code))));
      expect(formatProblems({ warnings }).length).toBeLessThan(10);
    }
    expect(rules).toBe(53);
    expect(others).toEqual([]);
  });

  test('the mods load together', async () => {
    expect(await checkContent({ assets: mods() })).toMatchObject({ rules: 53, errors: [] });
  });
});

describe.skipIf(!hasData(RULE_PAGE))('the page that describes the format', () => {
  test("the format's four examples load unchanged", async () => {
    const examples = sourceExamples();
    const files = ['Beacons', 'World', 'Markers', 'Suppression'].map((kind, i) => [
      `Assets/${SPAWN}/${kind}/Example.json`,
      examples[i],
    ]);
    const { spawnRules, warnings, packs } = await loadContent({ assets: folderOf(Object.fromEntries(files)) });
    expect(warnings.filter(({ code }) => !/^unknown-(role|block-set|group)$/.test(code))).toEqual([]);
    expect(packs).toMatchObject([{ dialect: 'docs' }]);
    expect(spawnRules.beacons).toMatchObject([
      { maxSpawned: 3, wait: { clock: 'game', seconds: [1200, 2400] }, light: [{ reads: 'block', levels: [0, 2] }] },
    ]);
    expect(spawnRules.world).toMatchObject([{ hours: [6, 18], entries: [{ flock: { minSize: 3 } }, { weight: 10 }] }]);
    expect(spawnRules.markers).toMatchObject([{ realtimeRespawn: true, entries: [{ realtimeRespawnSeconds: 420 }] }]);
    expect(spawnRules.suppression).toMatchObject([{ radius: 45, suppressMarkers: true }]);
  });
});
