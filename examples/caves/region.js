// Reads a Minecraft 1.8 region file, and makes Teeming chunks of it.
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import anvil from 'prismarine-provider-anvil';
import { chunkFromVoxels } from 'teeming';

// Block ids. Air, plants, torches, rails, webs and snow can be walked through; what is not named is stone.
const OPEN = new Set([0, 6, 30, 31, 32, 37, 38, 39, 40, 50, 51, 59, 66, 78, 83, 106, 111, 175]);
const NAMES = { 2: 'Grass', 3: 'Dirt', 8: 'Water', 9: 'Water', 10: 'Lava', 11: 'Lava', 12: 'Sand', 13: 'Gravel' };
Object.assign(NAMES, { 17: 'Log', 162: 'Log', 18: 'Leaves', 161: 'Leaves' });
const BLOCKS = Array.from({ length: 256 }, (_, id) => (OPEN.has(id) ? null : (NAMES[id] ?? 'Stone')));

/** The region's lit chunks, each as its 16×16×16 sections by height, and how many chunks it has in all. */
export async function readRegion(path) {
  const name = /^r\.(-?\d+)\.(-?\d+)\.mca$/.exec(basename(path));
  if (!name) throw new Error(`${path} is not named like a region file, such as r.0.0.mca`);
  const [left, top] = [name[1] * 32, name[2] * 32];
  const bytes = await readFile(path);
  // The library opens its files for writing, so it is given a copy.
  const folder = await mkdtemp(join(tmpdir(), 'teeming-caves-'));
  const store = new (anvil.Anvil('1.8'))(folder);
  const region = { left, top, lit: new Map(), total: 0 };
  try {
    await writeFile(join(folder, name[0]), bytes);
    for (let i = 0; i < 1024; i++) {
      const level = (await store.loadRaw(left + (i & 31), top + (i >> 5)))?.value.Level?.value;
      if (!level) continue;
      region.total++;
      // The game lights a chunk some time after making it. Until then its light cannot be trusted.
      if (!level.LightPopulated?.value) continue;
      const sections = [];
      for (const section of level.Sections.value.value) sections[section.Y.value] = section;
      region.lit.set(i, sections);
    }
  } finally {
    await store.close();
    await rm(folder, { recursive: true });
  }
  return region;
}

/** The region as `chunkFromVoxels` reads it. A chunk that is missing or unlit has no blocks, and so no floor. */
export function voxelsOf({ left, top, lit }) {
  const sectionAt = (x, y, z) => lit.get(((z >> 4) - top) * 32 + (x >> 4) - left)?.[y >> 4];
  const indexOf = (x, y, z) => ((y & 15) << 8) | ((z & 15) << 4) | (x & 15);
  const light = (field, inEmptySection) => (x, y, z) => {
    const halfBytes = sectionAt(x, y, z)?.[field].value;
    const index = indexOf(x, y, z);
    return halfBytes ? (halfBytes[index >> 1] >> ((index & 1) * 4)) & 15 : inEmptySection;
  };
  const skyLightAt = light('SkyLight', 15);
  return {
    minY: 0,
    maxY: 256,
    blockAt: (x, y, z) => BLOCKS[(sectionAt(x, y, z)?.Blocks.value[indexOf(x, y, z)] ?? 0) & 255],
    fluids: { Water: 'Water', Lava: 'Lava' },
    skyLightAt,
    blockLightAt: light('BlockLight', 0),
    environmentAt: (x, y, z, ceiling) => (ceiling === null ? 'Surface' : skyLightAt(x, y, z) === 0 ? 'Cave' : 'Shade'),
  };
}

/** One chunk of Teeming's covers four of Minecraft's. */
export function* chunksOf(region) {
  const voxels = voxelsOf(region);
  for (let z = 0; z < 16; z++) {
    for (let x = 0; x < 16; x++) {
      const hasGround = [0, 1, 32, 33].some((offset) => region.lit.has(z * 64 + x * 2 + offset));
      if (hasGround) yield chunkFromVoxels([region.left / 2 + x, region.top / 2 + z], voxels);
    }
  }
}
