import { defineScript } from 'teeming/script';

/** At 70% it teleports and calls two skeletons, and at 40% it enrages. A reset takes all of that back. */
export const boneKing = defineScript({
  memory: { phase: 1 },
  onEngage(king, target) {
    king.emit('say', `You will lie here too, ${target}.`);
  },
  onHit(king) {
    const share = king.health / king.maxHealth;
    if (king.memory.phase === 1 && share <= 0.7) {
      king.memory.phase = 2;
      const [x, y, z] = king.home;
      king.teleport([x + 10, y, z + 10]);
      for (const side of [-3, 3]) king.summon('Skeleton', { at: [x, y, z + side] });
    } else if (king.memory.phase === 2 && share <= 0.4) {
      king.memory.phase = 3;
      king.become('EnragedBoneKing');
      king.apply('fury');
    }
  },
  onReset(king) {
    king.memory.phase = 1;
    king.emit('say', 'Who is next?');
  },
});
