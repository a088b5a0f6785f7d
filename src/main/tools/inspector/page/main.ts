/** The inspector's page. It asks for a frame, draws it, and only then asks for the next. */
import { type Frame, STATES } from '../../../queries/map/protocol.ts';
import { bindAddress } from './address.ts';
import { fetchFrame, NO_ANSWER } from './api.ts';
import { MapView } from './map/map.ts';
import { Charts } from './panels/charts.ts';
import { Controls } from './panels/controls.ts';
import { Feed } from './panels/feed.ts';
import { Header } from './panels/header.ts';
import { Legend } from './panels/legend.ts';
import { Sidebar } from './panels/sidebar.ts';
import { showNotices, showStatus } from './panels/status.ts';
import { bindShortcuts } from './shortcuts.ts';
import { PageState } from './state.ts';
import { whole } from './words.ts';

const FRAME_MS = 50;
const PAUSED_FRAME_MS = 250;
const RETRY_MS = 1000;
/** A server that is frozen, or stuck in a tick, neither answers nor hangs up. */
const SILENCE_MS = 2500;
/** Frames reach this many pixels past the map's edge, so that a pan does not uncover empty ground. */
const MARGIN = 64;

const page = new PageState();
bindAddress(page);
const map = new MapView(page);
const controls = new Controls(page);
const header = new Header();
const charts = new Charts();
const feed = new Feed(page);
const panels = [header, new Legend(page), new Sidebar(page), charts, feed];
bindShortcuts(page, controls);

let isStale = false;
let pass: number | undefined;
page.onChange(() => (isStale = true));

function showLoss(message: string): void {
  header.showStopped();
  showStatus(message, true);
}

/** Gives how long to rest before the next. */
async function refresh(): Promise<number> {
  const { actor } = page;
  const askedAt = performance.now();
  const silence = setTimeout(showLoss, SILENCE_MS, NO_ANSWER);
  const frame = await fetchFrame({
    ...page.camera.area(MARGIN),
    ...feed.cursors(actor),
    cut: page.cut,
    hidden: STATES.reduce((bits, state, i) => (page.hidden.has(state) ? bits | (1 << i) : bits), 0),
    sample: charts.last,
    selected: actor ?? undefined,
  }).finally(() => clearTimeout(silence));
  // Another world has taken the port, and nothing that the page has kept is true of it.
  if (page.frame && frame.run !== page.frame.run) location.reload();
  else if (frame.pass !== (pass ??= frame.pass)) startAgain(frame);
  else return show(frame, actor, askedAt);
  return FRAME_MS;
}

/** A recording has gone back, and what the page has listed is yet to happen. */
function startAgain(frame: Frame): void {
  pass = frame.pass;
  feed.clear();
  charts.clear();
}

function show(frame: Frame, actor: PageState['actor'], askedAt: number): number {
  const { timeline, terrain, pace } = frame;
  controls.show(frame, askedAt);
  showNotices(frame.notices);
  // The ticks on the way would only flicker past.
  if (timeline && timeline.goal !== null) {
    showStatus(`Replaying: at tick ${whole(frame.tick)}`, false);
    return FRAME_MS;
  }
  page.receive(frame, actor);
  for (const panel of panels) panel.show(frame);
  map.redraw();
  const isBare = !terrain.extent && frame.id.length + frame.players.length === 0 && !frame.grid;
  showStatus(isBare ? 'No terrain is loaded yet' : null, false);
  return pace.paused ? PAUSED_FRAME_MS : FRAME_MS;
}

for (;;) {
  const start = performance.now();
  isStale = false;
  const restMs = await refresh().catch((error: Error) => {
    showLoss(error.message);
    return RETRY_MS;
  });
  // A hidden tab gets no animation frames, and so asks nothing of the world.
  do await new Promise(requestAnimationFrame);
  while (performance.now() < start + (isStale ? FRAME_MS : restMs) - 8);
}
