// Writes keep.obj. Any modelling program would do as well: node examples/keep/make-level.js
import { writeFileSync } from 'node:fs';

const lines = ['# A small keep, made by make-level.js. One unit is one block, and y is up.'];
let corners = 0;

/** A solid box, whose top slopes up along x from `lowTop`. */
function box([x0, y0, z0], [x1, y1, z1], lowTop = y1) {
  for (let i = 0; i < 8; i++)
    lines.push(`v ${i & 1 ? x1 : x0} ${i & 4 ? (i & 1 ? y1 : lowTop) : y0} ${i & 2 ? z1 : z0}`);
  for (const face of ['5786', '1243', '1562', '3487', '1375', '2684'])
    lines.push(`f ${Array.from(face, (corner) => corners + Number(corner)).join(' ')}`);
  corners += 8;
}

lines.push('o Field');
box([-32, -1, -24], [0, 0, 24]);
lines.push('o Yard');
box([0, -1, -24], [32, 0, 24]);

lines.push('o Wall');
box([-1, 0, -24], [2, 5, -2]);
box([-1, 0, 2], [2, 5, 24]);
box([-1, 4, -2], [2, 5, 2]);

// A hall, with a door in its west wall and a flat roof.
lines.push('o Hall_Floor');
box([16, 0, 4], [30, 0.25, 20]);
lines.push('o Hall_Walls');
box([15, 0, 3], [16, 4.5, 10]);
box([15, 0, 13], [16, 4.5, 21]);
box([15, 3, 10], [16, 4.5, 13]);
box([16, 0, 3], [31, 4.5, 4]);
box([16, 0, 20], [31, 4.5, 21]);
box([30, 0, 4], [31, 4.5, 20]);
lines.push('o Roof');
box([15, 4.5, 3], [31, 5, 21]);

lines.push('o Bridge');
box([2, 4.7, 16], [15, 5, 19]);
lines.push('o Stairs');
for (let step = 0; step < 20; step++) box([12 - (step + 1) / 2, 0, -12], [12 - step / 2, (step + 1) / 4, -9]);
lines.push('o Ramp');
box([8, 0, -22], [22, 3, -18], 0);
lines.push('o Terrace');
box([22, 0, -23], [31, 3, -10]);

writeFileSync(new URL('keep.obj', import.meta.url), `${lines.join('\n')}\n`);
