/** Draws a scene from above, in blocks, with the player in the middle. */
import { GATE_RADIUS, MAPS, SIZE, speckle } from './maps.js';

const PIXELS = 36;
/** Hue, saturation and lightness. */
const GROUND = {
  grass: [104, 33, 37],
  tree: [104, 33, 37],
  path: [38, 32, 56],
  water: [200, 48, 42],
  flag: [235, 9, 33],
  wall: [245, 16, 9],
};
const LOOKS = {
  Dog: { colour: '#d59a52', size: 0.34, ears: 0.55 },
  Hare: { colour: '#e6d3b0', size: 0.3, ears: 0.9 },
  Boar: { colour: '#7c5138', size: 0.5, ears: 0.3 },
  Wolf: { colour: '#9aa3b0', size: 0.46, ears: 0.45 },
  Bones: { colour: '#e9e6d8', size: 0.42, ears: 0 },
  Wight: { colour: '#7fe0d2', size: 0.8, ears: 0.5 },
};
const grounds = new Map();

export const nameOf = (key) => key.split('#')[0];

function oval(pen, colour, x, z, width, depth = width) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, z, width, depth, 0, 0, 2 * Math.PI);
  pen.fill();
}

function paintGround({ tileAt }) {
  const canvas = new OffscreenCanvas(SIZE * PIXELS, SIZE * PIXELS);
  const pen = canvas.getContext('2d');
  pen.scale(PIXELS, PIXELS);
  const tiles = Array.from({ length: SIZE * SIZE }, (_, i) => [i % SIZE, Math.floor(i / SIZE)]);
  for (const [x, z] of tiles) {
    const tile = tileAt(x, z);
    const [hue, saturation, lightness] = GROUND[tile];
    const isFace = tile === 'wall' && tileAt(x, z + 1) === 'flag';
    pen.fillStyle = `hsl(${hue} ${saturation}% ${lightness + speckle(z, x) * 3 + (isFace ? 10 : 0)}%)`;
    pen.fillRect(x, z, tile === 'flag' ? 0.96 : 1, tile === 'flag' ? 0.96 : 1);
    if (tile !== 'grass' || speckle(x + 9, z) > 0.12) continue;
    oval(pen, speckle(x, z + 9) < 0.5 ? '#f4e9b0' : '#e7b7d0', x + 0.2 + speckle(z, x) * 0.6, z + 0.5, 0.07);
  }
  for (const [x, z] of tiles.filter((tile) => tileAt(...tile) === 'tree')) {
    oval(pen, '#00000040', x + 0.65, z + 0.75, 0.75, 0.6);
    oval(pen, `hsl(132 38% ${19 + speckle(z, x) * 7}%)`, x + 0.5, z + 0.4, 0.72);
    oval(pen, '#ffffff18', x + 0.32, z + 0.2, 0.38);
  }
  return canvas;
}

function label(pen, text, x, z, colour, pixels = 12) {
  pen.save();
  pen.translate(x, z);
  pen.scale(1 / PIXELS, 1 / PIXELS);
  Object.assign(pen, { font: `600 ${pixels}px system-ui`, textAlign: 'center', lineJoin: 'round', lineWidth: 3 });
  Object.assign(pen, { fillStyle: colour, strokeStyle: '#000000a0' });
  pen.strokeText(text, 0, 0);
  pen.fillText(text, 0, 0);
  pen.restore();
}

function figure(pen, [x, z], yaw, { colour, size, ears }, isDead, eyes = '#20242a') {
  pen.save();
  pen.globalAlpha = isDead ? 0.35 : 1;
  oval(pen, '#00000045', x + 0.08, z + 0.16, size * 1.1, size * 0.95);
  pen.translate(x, z);
  pen.rotate(-yaw);
  pen.scale(size, size);
  oval(pen, colour, 0, 0, ears ? 0.8 : 1, ears ? 1.1 : 0.7);
  for (const side of ears ? [-1, 1] : []) oval(pen, colour, side * 0.62, 0.75 - ears * 0.5, 0.22, ears * 0.8);
  oval(pen, '#00000030', 0, ears ? 0.72 : 0.15, 0.68);
  oval(pen, colour, 0, ears ? 0.8 : 0.22, 0.6);
  for (const side of [-1, 1]) oval(pen, eyes, side * 0.25, ears ? 1.05 : 0.5, 0.12);
  pen.restore();
}

/** Other players' moves come twenty times a second, and frames more often. */
function glide(body, seconds) {
  const [x, z] = body.shown ?? [body.at[0], body.at[2]];
  const [dx, dz] = [body.at[0] - x, body.at[2] - z];
  const share = Math.min(1, seconds * 14);
  if (Math.hypot(dx, dz) > 0.05) body.yaw = Math.atan2(dx, dz);
  return (body.shown = [x + dx * share, z + dz * share]);
}

function drawCreature(pen, mirror, { id, template, state, health, maxHealth }, tick) {
  const [x, , z] = mirror.positionAt(id, tick);
  figure(
    pen,
    [x, z],
    mirror.yawAt(id, tick),
    LOOKS[template],
    state === 'dead',
    state === 'combat' ? '#e5261c' : undefined,
  );
  if (state === 'dead') return;
  const top = z - LOOKS[template].size - 0.4;
  if (health === maxHealth) return label(pen, template, x, top + 0.1, '#ffffffb0', 10);
  pen.fillStyle = '#000000a0';
  pen.fillRect(x - 0.55, top - 0.04, 1.1, 0.2);
  pen.fillStyle = '#e2564c';
  pen.fillRect(x - 0.51, top, (1.02 * health) / maxHealth, 0.12);
}

function drawPlayer(pen, [x, z], yaw = 0, { key, level, alive }, colour) {
  figure(pen, [x, z], yaw, { colour, size: 0.48, ears: 0 }, !alive);
  label(pen, `${nameOf(key)} · ${level}`, x, z - 0.75, colour);
}

function drawGate(pen, { at: [x, z], to }, now) {
  oval(pen, '#1b1238', x, z, GATE_RADIUS);
  for (let ring = 0; ring < 3; ring++) {
    const turn = now / (500 - ring * 110) + ring * 2;
    Object.assign(pen, { strokeStyle: `hsl(${265 - ring * 25} 90% 74%)`, lineWidth: 0.12, lineCap: 'round' });
    pen.beginPath();
    pen.arc(x, z, GATE_RADIUS - ring * 0.38, turn, turn + 4.4);
    pen.stroke();
  }
  label(pen, `To ${MAPS[to].title}`, x, z - GATE_RADIUS - 0.35, '#dccbff', 13);
}

/** Where a creature or a player is drawn, or nothing if it has gone. */
function placeOf(scene, who, tick) {
  if (who === scene.player) return scene.shown;
  const at = scene.mirror.positionAt(who, tick);
  return at ? [at[0], at[2]] : scene.players.get(who)?.shown;
}

function drawEffect(pen, [x, z], { text, colour, stroke, from, ms }, now) {
  const age = Math.max(0, now - from) / ms;
  pen.globalAlpha = Math.min(1, 3 * (1 - age));
  if (stroke === undefined) label(pen, text, x, z - 1.2 - age * 0.8, colour, 16);
  else {
    const start = Math.PI / 2 - stroke - 1.1 + age * 1.2;
    Object.assign(pen, { strokeStyle: '#fff8dc', lineWidth: 0.16 });
    pen.beginPath();
    pen.arc(x, z, 1.3, start, start + 1);
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

export function draw(canvas, scene, effects, now, seconds) {
  const [width, height] = [innerWidth, innerHeight].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext('2d');
  const map = MAPS[scene.zone];
  if (!grounds.has(map)) grounds.set(map, paintGround(map));
  const scale = PIXELS * devicePixelRatio;
  const [x, z] = (scene.shown = [scene.at[0], scene.at[2]]);
  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  pen.setTransform(scale, 0, 0, scale, Math.round(width / 2 - x * scale), Math.round(height / 2 - z * scale));
  pen.drawImage(grounds.get(map), 0, 0, SIZE, SIZE);
  drawGate(pen, map.gate, now);
  const tick = scene.mirror.tickAt(now);
  for (const creature of scene.mirror.creatures.values()) drawCreature(pen, scene.mirror, creature, tick);
  for (const other of scene.players.values()) drawPlayer(pen, glide(other, seconds), other.yaw, other, '#8fd0ff');
  if (scene.self) drawPlayer(pen, scene.shown, scene.yaw, scene.self, '#ffd166');
  for (const effect of effects) {
    const place = placeOf(scene, effect.who, tick);
    if (place) drawEffect(pen, place, effect, now);
  }
}
