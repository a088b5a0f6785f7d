/** The inspector's page. It asks for a frame, draws it, and only then asks for the next. */
import { fetchFrame } from './api.ts';
import { show } from './dom.ts';
import { MapView } from './map/map.ts';
import { Charts } from './panels/charts.ts';
import { Feed } from './panels/feed.ts';
import { Header } from './panels/header.ts';
import { Legend } from './panels/legend.ts';
import { Sidebar } from './panels/sidebar.ts';
import { bindShortcuts } from './shortcuts.ts';
import { PageState } from './state.ts';

const FRAME_MS = 50;
const PAUSED_FRAME_MS = 250;
const RETRY_MS = 1000;
/** Frames reach this many pixels past the map's edge, so that a pan does not uncover empty ground. */
const MARGIN = 64;

const page = new PageState();
const map = new MapView(page);
const header = new Header(page);
const charts = new Charts();
const feed = new Feed();
const panels = [header, new Legend(page), new Sidebar(page), charts, feed];
bindShortcuts(page, header);

let isStale = false;
page.onChange(() => (isStale = true));

async function refresh(): Promise<void> {
  const { actor } = page;
  const frame = await fetchFrame({
    ...page.camera.area(MARGIN),
    cut: page.cut,
    hidden: page.hiddenStates,
    line: feed.last,
    sample: charts.last,
    creature: typeof actor === 'number' ? actor : undefined,
    player: typeof actor === 'string' ? actor : undefined,
  });
  // Another world has taken the port, and nothing that the page has kept is true of it.
  if (page.frame && frame.run !== page.frame.run) return location.reload();
  page.receive(frame, actor);
  for (const panel of panels) panel.show(frame);
  map.redraw();
  const isBare = !frame.terrain.extent && frame.id.length + frame.players.length === 0 && !frame.grid;
  show('notice', isBare ? 'No terrain is loaded yet' : null);
}

for (;;) {
  const start = performance.now();
  let restMs = FRAME_MS;
  isStale = false;
  try {
    await refresh();
    if (page.frame?.pace.paused) restMs = PAUSED_FRAME_MS;
  } catch (error) {
    show('notice', (error as Error).message);
    restMs = RETRY_MS;
  }
  // A hidden tab gets no animation frames, and so asks nothing of the world.
  do await new Promise(requestAnimationFrame);
  while (performance.now() < start + (isStale ? FRAME_MS : restMs) - 8);
}
