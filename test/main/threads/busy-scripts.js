export const warlock = {
  memory: { hits: 0, laps: 0 },
  spells: ['Nova'],
  onUpdate(creature) {
    if (creature.state === 'combat') {
      if (creature.memory.hits % 2 === 1) creature.cast('Nova');
      creature.wait(500);
      return;
    }
    const [nearest] = creature.neighbours(12);
    const [x, y, z] = nearest?.at ?? creature.home;
    creature.walkTo([x + creature.random() * 8 - 4, y, z + creature.random() * 8 - 4], {
      run: creature.random() < 0.3,
    });
  },
  onArrive(creature, reached) {
    creature.memory.laps++;
    creature.emit('arrived', { reached, players: creature.players(30).map(({ key }) => key) });
    creature.wait(creature.random() * 1500);
  },
  onHit(creature) {
    if (++creature.memory.hits === 2) creature.summon('Wolf', { idleDespawnMs: 3000 });
  },
  onMessage(creature, name, at) {
    if (name === 'blink') creature.teleport(at);
    else if (name === 'shift') creature.become('Wolf');
    else if (name === 'vanish') creature.despawn();
    else creature.emit(name, [creature.threat, creature.stats, creature.data, creature.players(30)]);
  },
  onNotice: (creature) => creature.random() < 0.7,
  onEngage: (creature, target) => creature.emit('engaged', target),
  onAttack: (creature, { target }) => creature.emit('struck', [target, creature.threat]),
  onReset: (creature) => creature.emit('reset'),
  onDeath(creature) {
    creature.emit('lastWords', { ...creature.memory });
  },
};

export const clumsy = {
  onUpdate(creature) {
    if (creature.random() < 0.01) throw new Error('tripped');
  },
};

export const stormy = { allows: (place) => place.published('storm') === true };
