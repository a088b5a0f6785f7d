export const courier = {
  memory: { arrivals: 0 },
  onSpawn(creature) {
    const [x, y, z] = creature.home;
    creature.walkTo([x + 30, y, z]);
  },
  onArrive(creature, reached) {
    creature.emit('delivered', { reached, arrivals: ++creature.memory.arrivals });
  },
};
