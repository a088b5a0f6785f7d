/** Each other file here is a benchmark: its rows, and the ratios between them. */
import { readdirSync } from 'node:fs';
import { register } from 'tsx/esm/api';

register();

const files = readdirSync(new URL('.', import.meta.url)).filter((file) => file !== 'index.js');

export const SUITES = Object.fromEntries(
  await Promise.all(
    files.sort().map(async (file) => [file.replace(/\.[jt]s$/, ''), (await import(`./${file}`)).default]),
  ),
);
