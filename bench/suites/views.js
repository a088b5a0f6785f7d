/** About a hundred creatures in each view, and three times as far as a wolf notices a player. */
const VIEW_RADIUS = 32;

export default {
  async run(row, { creatures, threads: only, brief }) {
    for (const threads of only === undefined ? [0, 2] : [only]) {
      const settings = { workload: 'views', creatures: creatures ?? (brief ? 2000 : 100_000), threads };
      const bare = await row('no views', settings);
      for (const read of ['packed', 'objects']) {
        const viewed = await row(`views, ${read}`, { ...settings, viewRadius: VIEW_RADIUS, read });
        if (viewed.hash !== bare.hash) throw new Error('views: the hash with views is not the hash without');
        const added = Math.round((viewed.p50 / bare.p50 - 1) * 100);
        viewed.note = `adds ${added}% at radius ${VIEW_RADIUS}; ${viewed.updatesPerView.toFixed(0)} updates a view`;
      }
    }
  },
};
