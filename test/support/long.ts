/** Whether this is `npm run test:long`, which gives the long runs their full size. `npm test` runs a small case of each. */
export const isLong = process.env.TEEMING_LONG === 'true';
