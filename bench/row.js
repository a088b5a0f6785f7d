/** Measures one row in a process of its own, so that its memory and its compiled code are its own. */
import { existsSync } from 'node:fs';

const { workload, peer, ...settings } = JSON.parse(process.argv[2]);
const isTypeScript = existsSync(new URL(`workloads/${workload}.ts`, import.meta.url));
const { measure } = await import(
  peer ? `./peers/${peer}.js` : `./workloads/${workload}${isTypeScript ? '.built' : ''}.js`
);
console.log(JSON.stringify(await measure(settings)));
