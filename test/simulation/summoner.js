export const summoner = {
  onUpdate(creature) {
    if (creature.state === 'combat') creature.summon('Imp');
    creature.wait(400);
  },
};
