import { createMirror } from 'teeming/client';

/** Pixels to a block. The canvas's corners are about `viewRadius` from its middle. */
const SCALE = 14;
const COLOURS = { Wolf: '#e5534b', Deer: '#d9b382' };
const KEYS = { KeyW: 'w', KeyA: 'a', KeyS: 's', KeyD: 'd', Space: ' ' };

const [canvas, status, news] = ['canvas', '#status', '#news'].map((selector) => document.querySelector(selector));
const pen = canvas.getContext('2d');
const mirror = createMirror();
const socket = new WebSocket(`ws://${location.host}`);
let me = [0, 0];

socket.binaryType = 'arraybuffer';
socket.addEventListener('close', () => (status.textContent = 'Disconnected. Reload the page to join again.'));
socket.addEventListener('message', ({ data }) => {
  if (typeof data === 'string') me = JSON.parse(data);
  else for (const event of mirror.apply(new Uint8Array(data))) show(event);
  status.textContent = `${mirror.creatures.size} creatures are near you, at ${me.map(Math.round).join(', ')}.`;
});

function show(event) {
  if (event.type === 'experience') news.textContent = `You gain ${event.gain} XP.`;
  if (event.type === 'loot') for (const { item, count } of event.items) news.append(` You find ${count} ${item}.`);
}

const held = new Set();
function press({ type, code }) {
  if (type === 'blur') held.clear();
  else if (type === 'keyup') held.delete(KEYS[code]);
  else if (code in KEYS) held.add(KEYS[code]);
  if (socket.readyState === WebSocket.OPEN) socket.send([...held].join(''));
}
for (const type of ['keydown', 'keyup', 'blur']) addEventListener(type, press);
addEventListener('keydown', (event) => event.code === 'Space' && event.preventDefault());

/** Makes the pen draw in blocks, from a place in the world. */
function centreOn(x, z) {
  pen.setTransform(SCALE, 0, 0, SCALE, canvas.width / 2 + (x - me[0]) * SCALE, canvas.height / 2 + (z - me[1]) * SCALE);
}

function drawCreature({ id, template, state, health, maxHealth }, tick) {
  const [x, , z] = mirror.positionAt(id, tick);
  centreOn(x, z);
  pen.fillStyle = '#7ee787';
  if (health < maxHealth) pen.fillRect(-0.8, -1.2, (1.6 * health) / maxHealth, 0.25);
  pen.rotate(-(mirror.yawAt(id, tick) ?? 0));
  pen.fillStyle = state === 'dead' ? '#6e7681' : COLOURS[template];
  pen.fill(new Path2D('M 0 0.8 L 0.5 -0.6 L -0.5 -0.6 Z'));
}

function draw() {
  centreOn(...me.map((value) => Math.round(value / 8) * 8));
  for (let z = -32; z < 32; z += 4) {
    for (let x = -32; x < 32; x += 4) {
      pen.fillStyle = (x + z) % 8 === 0 ? '#22382b' : '#263e30';
      pen.fillRect(x, z, 4.1, 4.1);
    }
  }
  const tick = mirror.tickAt();
  for (const creature of mirror.creatures.values()) drawCreature(creature, tick);
  centreOn(...me);
  pen.fillStyle = '#58a6ff';
  pen.fillRect(-0.5, -0.5, 1, 1);
  requestAnimationFrame(draw);
}
draw();
