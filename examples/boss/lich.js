// A boss in three phases. The built-in combat script does the chasing and the melee throughout.
import { defineScript } from 'teeming/script';

export const lich = defineScript({
  memory: { phase: 1, nextAddsTick: 0 },
  spells: ['frostBolt', 'soulNova'],

  onUpdate(boss) {
    const { memory } = boss;
    if (boss.state !== 'combat') {
      // It has gone home and healed, so the next attempt starts afresh.
      memory.phase = 1;
      memory.nextAddsTick = 0;
      return boss.wait(Infinity);
    }

    const share = boss.health / boss.maxHealth;
    const phase = share > 2 / 3 ? 1 : share > 1 / 3 ? 2 : 3;
    if (phase > memory.phase) {
      memory.phase = phase;
      boss.emit('phase', { phase });
    }

    if (memory.phase === 2 && boss.tick >= memory.nextAddsTick) {
      memory.nextAddsTick = boss.tick + 10 * boss.tickRate;
      const [x, y, z] = boss.at;
      for (const side of [-3, 3]) boss.summon('Skeleton', { at: [x + side, y, z], idleDespawnMs: 5000 });
    }

    if (memory.phase < 3) boss.cast('frostBolt');
    else if (!boss.casting && !boss.cast('soulNova')) {
      // Between novas it turns on whoever keeps furthest away.
      const furthest = boss.players(12).findLast((player) => player.targetable);
      if (furthest) boss.attack(furthest.key);
    }
    boss.wait(500);
  },

  onDeath(boss) {
    boss.emit('lastWords', 'The cold keeps what it takes.');
  },
});
