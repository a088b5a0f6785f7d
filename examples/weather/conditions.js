import { defineCondition } from 'teeming/script';

/** Rain falls only where the sky is open. */
export const inTheRain = defineCondition({
  allows: ({ published, skyLight }) => published('weather') === 'rain' && skyLight === 15,
});
