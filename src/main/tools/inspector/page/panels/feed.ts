/** The latest events, newest first. It holds still under the pointer, so that a line can be read and clicked. */
import {
  type Actor,
  type Frame,
  type FrameQuery,
  type Line,
  MAX_OWN_LINES,
  TOPICS,
} from '../../../../queries/map/protocol.ts';
import { TOPIC_COLOURS } from '../colours.ts';
import { byId, el, show, swatch, update } from '../dom.ts';
import type { PageState } from '../state.ts';
import { whole } from '../words.ts';

const MAX_LINES = 60;
const DRAW_MS = 200;

export class Feed {
  private readonly page: PageState;
  private readonly list = byId('feed');
  private readonly ownButton = byId<HTMLButtonElement>('own-events');
  private readonly buttons = TOPICS.map((topic) => el('button', { '--colour': TOPIC_COLOURS[topic] }, topic));
  /** Each topic has its own room, so that turning off a busy one shows the rare ones. */
  private readonly topics = new Map(TOPICS.map((topic) => [topic, [] as Line[]]));
  private own = { actor: null as Actor | null, lines: [] as Line[] };
  /** The number of the newest line. */
  private last = 0;
  private drawn = { choices: '', at: 0, isBehind: false };

  constructor(page: PageState) {
    this.page = page;
    this.buttons.forEach((button, i) => (button.onclick = () => page.toggle(TOPICS[i])));
    byId('topics').append(...this.buttons);
    this.ownButton.onclick = () => {
      page.onlyOwnEvents = !page.onlyOwnEvents;
      page.changed();
    };
    page.onChange(() => this.choices() !== this.drawn.choices && this.draw());
    this.draw();
  }

  /** What to ask the next frame for, if it is to be about this actor. */
  cursors(actor: Actor | null): Pick<FrameQuery, 'line' | 'ownLine'> {
    if (actor !== this.own.actor) this.own = { actor, lines: [] };
    return { line: this.last, ownLine: this.own.lines.at(-1)?.number ?? 0 };
  }

  clear(): void {
    for (const lines of [...this.topics.values(), this.own.lines]) lines.length = 0;
    this.last = 0;
    this.drawn.choices = '';
  }

  show({ lines, ownLines, skipped, pace }: Frame): void {
    for (const line of lines) {
      const kept = this.topics.get(line.topic)!;
      if (kept.push(line) > MAX_LINES) kept.shift();
      this.last = line.number;
    }
    const isFirst = this.own.lines.length === 0 && ownLines.length > 0;
    this.own.lines = [...this.own.lines, ...ownLines].slice(-MAX_OWN_LINES);
    this.drawn.isBehind ||= lines.length + ownLines.length > 0;
    // A paused world has new lines only because the user asked for a step.
    const isHeld = !pace.paused && this.list.matches(':hover') && matchMedia('(hover: hover)').matches;
    const isDue = this.drawn.isBehind && !isHeld && (pace.paused || performance.now() > this.drawn.at + DRAW_MS);
    if (isDue || isFirst || this.drawn.choices === '') this.draw();
    show('feed-note', isHeld && this.last > 0 ? 'Held while the pointer is here' : this.note(skipped));
  }

  private get isOnlyOwn(): boolean {
    return this.page.onlyOwnEvents && this.page.actor !== null;
  }

  private note(skipped: number): string {
    if (this.isOnlyOwn)
      return this.own.lines.length > 0 ? 'Every event of the selection' : 'None for the selection yet';
    if (skipped > 0) return `${whole(skipped)} more came too fast to list; a selection's are all listed`;
    return this.last === 0 ? 'No events yet' : 'Click a line to go to its creature or player';
  }

  private choices(): string {
    const { actor, hidden, onlyOwnEvents } = this.page;
    return JSON.stringify([actor, onlyOwnEvents, TOPICS.map((topic) => hidden.has(topic))]);
  }

  private draw(): void {
    const { actor, hidden } = this.page;
    this.drawn = { choices: this.choices(), at: performance.now(), isBehind: false };
    this.buttons.forEach((button, i) => (button.ariaPressed = String(!hidden.has(TOPICS[i]))));
    Object.assign(this.ownButton, { ariaPressed: String(this.isOnlyOwn), disabled: actor === null });
    const newest = (lines: Line[], most: number): Line[] =>
      lines
        .filter(({ topic }) => !hidden.has(topic))
        .sort((a, b) => b.number - a.number)
        .slice(0, most);
    const own = newest(this.own.actor === actor ? this.own.lines : [], this.isOnlyOwn ? Infinity : MAX_LINES);
    const owned = new Set(own.map(({ number }) => number));
    const others = this.isOnlyOwn ? [] : newest([...this.topics.values()].flat(), MAX_LINES);
    const lines = newest([...own, ...others.filter(({ number }) => !owned.has(number))], Infinity);
    update(
      this.list,
      lines.map((line) => rowOf(line, owned.has(line.number))),
    );
  }
}

function rowOf({ tick, topic, text, actor }: Line, isOwn: boolean): HTMLElement {
  const attributes = { title: text, ...(actor !== undefined && { 'data-actor': JSON.stringify(actor) }) };
  const parts = [el('span.dim', {}, whole(tick)), swatch(TOPIC_COLOURS[topic]), el('span.text', {}, text)];
  return el('li', {}, el(isOwn ? 'button.own' : 'button', attributes, ...parts));
}
