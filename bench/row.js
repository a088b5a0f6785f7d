/** Measures one row in a process of its own, so that its memory and its compiled code are its own. */
const { workload, peer, ...settings } = JSON.parse(process.argv[2]);
const { measure } = await import(peer ? `./peers/${peer}.js` : `./workloads/${workload}.js`);
console.log(JSON.stringify(await measure(settings)));
