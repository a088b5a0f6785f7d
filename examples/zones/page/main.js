/** The controls and the panels. The page walks its own player at once, and the zone puts it back if it may not. */
import { createMirror } from 'teeming/client';
import { draw, nameOf } from './draw.js';
import { recall, remember } from './identity.js';
import { stayConnected } from './link.js';
import { isSolid, MAPS } from './maps.js';

const $ = (id) => document.getElementById(id);
const canvas = document.querySelector('canvas');
const KEYS = { KeyW: [0, -1], KeyS: [0, 1], KeyA: [-1, 0], KeyD: [1, 0] };
Object.assign(KEYS, { ArrowUp: KEYS.KeyW, ArrowDown: KEYS.KeyS, ArrowLeft: KEYS.KeyA, ArrowRight: KEYS.KeyD });
const SEND_EVERY_MS = 50;
const HALF_WIDTH = 0.35;
/** A little under what the zone allows, since messages do not arrive evenly. */
const PACE = 0.85;

const held = new Set();
/** Numbers, speech and strokes that fade. */
let effects = [];
let scene = { zone: 'meadow', at: MAPS.meadow.entrance, mirror: createMirror(), players: new Map(), self: null };
let pointer = null;
let isLive = false;
/** A tap may be over before the next frame. */
let wantsToStrike = false;
let noticeTimer;
let [drawnAt, sentAt, struckAt, sentPlace] = [0, 0, 0, null];

function notify(text, ms) {
  $('notice').textContent = text;
  clearTimeout(noticeTimer);
  if (ms) noticeTimer = setTimeout(() => notify(''), ms);
}

function float(who, text, colour, ms = 900) {
  // A tab in the background draws no frames, so they would pile up.
  if (!document.hidden) effects.push({ who, text, colour, from: performance.now(), ms });
}

const HANDLERS = {
  joined(joined) {
    [scene, sentPlace, isLive] = [joined, joined.at, true];
    effects = [];
    $('zone').textContent = MAPS[scene.zone].title;
    $('server').textContent = `served by ${new URL(scene.room.connection.transport.ws.url).host}`;
    notify(MAPS[scene.zone].title, 1500);
  },
  lost() {
    isLive = false;
    notify('Looking for the zone…');
  },
  silent() {
    isLive = false;
    notify('The zone does not answer…');
  },
  heard() {
    if (!isLive) notify('');
    isLive = true;
  },
  placed: ({ at }) => (scene.at = sentPlace = at),
  // A blow on a creature comes as `damaged` too.
  attack: ({ target, damage }) => typeof target === 'string' && float(target, `−${damage}`, '#ff7b6e'),
  damaged: ({ creature, damage, tag }) =>
    tag ? float(creature, `${damage}!`, '#ffd166') : float(creature, damage, '#fff'),
  effectStarted: ({ player, effect }) => float(player, effect, '#9fe3ff', 1200),
  castStarted: ({ creature, spell }) => float(creature, `${spell}…`, '#9fe3ff', 1200),
  experience: ({ player, gain }) => float(player, `+${gain} XP`, '#a9c4ff', 1400),
  levelUp: ({ level }) => notify(`Level ${level}!`, 2000),
  playerDied: () => notify('You have fallen'),
  playerSpawned: () => notify(''),
  said: ({ player, text }) => float(player, text, '#fff6cf', 4000),
};

function walk(seconds) {
  let [dx, dz] = pointer ?? [0, 0];
  for (const code of held) if (KEYS[code]) [dx, dz] = [dx + KEYS[code][0], dz + KEYS[code][1]];
  if (dx === 0 && dz === 0) return;
  const scale = (scene.self.speed * PACE * seconds) / Math.hypot(dx, dz);
  const edges = [-HALF_WIDTH, HALF_WIDTH];
  const fits = (x, z) =>
    edges.every((a) => edges.every((b) => !isSolid(MAPS[scene.zone], Math.floor(x + a), Math.floor(z + b))));
  let [x, , z] = scene.at;
  if (fits(x + dx * scale, z)) x += dx * scale;
  if (fits(x, z + dz * scale)) z += dz * scale;
  scene.at = [x, scene.at[1], z];
  scene.yaw = Math.atan2(dx, dz);
}

function strike(now) {
  const distanceTo = ({ at }) => Math.hypot(at[0] - scene.at[0], at[2] - scene.at[2]);
  const { mirror } = scene;
  const living = [...mirror.creatures.values()]
    .filter(({ state, template }) => state !== 'dead' && template !== 'Dog')
    .map(({ id }) => ({ id, at: mirror.positionAt(id, mirror.tickAt(now, 0)) }));
  const [prey] = living.sort((a, b) => distanceTo(a) - distanceTo(b));
  if (prey && distanceTo(prey) <= scene.attackRange) {
    scene.room.send('attack', { creature: prey.id });
    scene.yaw = Math.atan2(prey.at[0] - scene.at[0], prey.at[2] - scene.at[2]);
  }
  effects.push({ who: scene.player, stroke: scene.yaw ?? 0, from: now, ms: 220 });
  [struckAt, wantsToStrike] = [now, false];
}

function showSheet({ key, level, experience, required, health }) {
  $('who').textContent = nameOf(key);
  $('level').textContent = `Level ${level}`;
  $('health').value = health / scene.health;
  $('health-text').textContent = `${health} / ${scene.health}`;
  $('experience').value = required ? experience / required : 1;
  $('experience-text').textContent = `${experience} / ${required ?? '∞'} XP`;
}

function frame(now) {
  requestAnimationFrame(frame);
  const seconds = Math.min(0.1, (now - drawnAt) / 1000);
  drawnAt = now;
  if (isLive && scene.self?.alive && scene.room.connection.isOpen) {
    walk(seconds);
    if (scene.at !== sentPlace && now - sentAt >= SEND_EVERY_MS) {
      scene.room.send('move', { to: [scene.at[0], scene.at[2]] });
      [sentAt, sentPlace] = [now, scene.at];
    }
    if ((held.has('Space') || wantsToStrike) && now - struckAt > scene.attackIntervalMs + 60) strike(now);
  }
  if (scene.self) showSheet(scene.self);
  effects = effects.filter(({ from, ms }) => now - from < ms);
  draw(canvas, scene, effects, now, seconds);
}

addEventListener('keydown', (event) => {
  if (event.target instanceof HTMLInputElement || !isLive) return;
  held.add(event.code);
  if (event.code !== 'Enter') return;
  event.preventDefault();
  $('line').focus();
});
addEventListener('keyup', ({ code }) => held.delete(code));
addEventListener('blur', () => held.clear());
for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointerleave']) {
  canvas.addEventListener(type, ({ buttons, x, y }) => {
    pointer = buttons && type !== 'pointerleave' ? [x - innerWidth / 2, y - innerHeight / 2] : null;
  });
}
$('strike').addEventListener('pointerdown', () => {
  wantsToStrike = true;
  held.add('Space');
});
for (const type of ['pointerup', 'pointerleave']) $('strike').addEventListener(type, () => held.delete('Space'));

$('chat').addEventListener('submit', (event) => {
  event.preventDefault();
  if (isLive && $('line').value.trim()) scene.room.send('say', $('line').value);
  $('line').value = '';
  $('line').blur();
});

({ name: $('name').value, secret: $('secret').value } = recall());
$('door').addEventListener('submit', async (event) => {
  event.preventDefault();
  const credentials = { name: $('name').value, secret: $('secret').value };
  remember(credentials);
  [$('door').hidden, $('hud').hidden] = [true, false];
  document.activeElement.blur();
  notify('Entering…');
  $('ending').textContent = await stayConnected(credentials, (type, message) => HANDLERS[type]?.(message));
  [$('door').hidden, $('hud').hidden, isLive] = [false, true, false];
});

requestAnimationFrame(frame);
