import { defineScript } from '../../../../dist/script.js';

/** It throws when it is told anything. */
export const brittle = defineScript({
  onMessage() {
    throw new Error('cracked');
  },
});
