/** The latest events, newest first. It holds still under the pointer, so that a line can be read and clicked. */
import { type Frame, type Line, TOPICS } from '../../../../queries/map/protocol.ts';
import { TOPIC_COLOURS } from '../colours.ts';
import { byId, el, show, swatch, update } from '../dom.ts';
import { whole } from '../words.ts';

const MAX_LINES = 60;
const DRAW_MS = 200;

export class Feed {
  /** The number of the newest line. */
  last = 0;
  private readonly list = byId('feed');
  /** Each topic has its own room, so that turning off a busy one shows the rare ones. */
  private readonly topics = new Map(TOPICS.map((topic) => [topic, { isShown: true, lines: [] as Line[] }]));
  private drawn = { last: 0, at: 0 };

  constructor() {
    for (const [name, topic] of this.topics) {
      const button = el('button', { 'aria-pressed': 'true', '--colour': TOPIC_COLOURS[name] }, name);
      button.onclick = () => {
        topic.isShown = !topic.isShown;
        button.ariaPressed = String(topic.isShown);
        this.draw();
      };
      byId('topics').append(button);
    }
  }

  show({ lines, skipped }: Frame): void {
    for (const line of lines) {
      const kept = this.topics.get(line.topic)!.lines;
      if (kept.push(line) > MAX_LINES) kept.shift();
      this.last = line.number;
    }
    const isHeld = this.last > 0 && this.list.matches(':hover') && matchMedia('(hover: hover)').matches;
    if (!isHeld && this.last !== this.drawn.last && performance.now() > this.drawn.at + DRAW_MS) this.draw();
    const usual = this.last === 0 ? 'No events yet' : 'Click a line to go to its creature or player';
    const note = skipped > 0 ? `${whole(skipped)} more came too fast to list` : usual;
    show('feed-note', isHeld ? 'Held while the pointer is here' : note);
  }

  private draw(): void {
    this.drawn = { last: this.last, at: performance.now() };
    const lines = [...this.topics.values()].flatMap(({ isShown, lines }) => (isShown ? lines : []));
    update(
      this.list,
      lines
        .sort((a, b) => b.number - a.number)
        .slice(0, MAX_LINES)
        .map(rowOf),
    );
  }
}

function rowOf({ tick, topic, text, creature, player }: Line): HTMLElement {
  const actor = creature ?? player;
  const attributes = { title: text, ...(actor !== undefined && { 'data-actor': JSON.stringify(actor) }) };
  const parts = [el('span.dim', {}, whole(tick)), swatch(TOPIC_COLOURS[topic]), el('span.text', {}, text)];
  return el('li', {}, el('button', attributes, ...parts));
}
