export const deep = {
  onSpawn(me) {
    let data = 0;
    for (let i = me.published('depth'); i > 0; i--) data = me.published('doubles') ? [data, data] : [data];
    me.emit('deep', data);
  },
};

export const reader = {
  onSpawn(me) {
    me.emit(
      'read',
      ['key0', 'key1999', 'gone', 'odd'].map((key) => JSON.stringify(me.published(key)) ?? null),
    );
  },
};
