export const orderer = {
  onMessage(creature, name) {
    creature.attack(name);
  },
};
