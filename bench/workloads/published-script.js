/** It is JavaScript because workers load it, and they run with no TypeScript loader here. */
export const reader = {
  onUpdate(me) {
    me.emit('read', me.published('key0').round);
  },
};
