/** What a user might write in place of the built-in `idle`. */
export const roam = {
  onSpawn(creature) {
    creature.wait(creature.random() * 6000);
  },
  onUpdate(creature) {
    const [x, y, z] = creature.home;
    creature.walkTo([x + (creature.random() - 0.5) * 13, y, z + (creature.random() - 0.5) * 13]);
  },
  onArrive(creature) {
    creature.wait(2000 + creature.random() * 4000);
  },
};
