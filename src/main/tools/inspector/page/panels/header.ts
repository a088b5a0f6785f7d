/** Pause, step and speed, and the world's main figures. */
import { type Control, type Frame, SPEEDS, STATES } from '../../../../queries/map/protocol.ts';
import { sendControl } from '../api.ts';
import { byId, el, onPress, show, update } from '../dom.ts';
import type { PageState } from '../state.ts';
import { sum, tenths, whole } from '../words.ts';

const RATE_MS = 2000;

export class Header {
  private readonly page: PageState;
  /** The first frame of each recent tick. */
  private arrivals: { at: number; tick: number }[] = [];
  private sending = Promise.resolve();

  constructor(page: PageState) {
    this.page = page;
    byId('pause').onclick = () => this.togglePause();
    byId('step').onclick = () => this.step();
    onPress('speed', (speed) => this.send({ speed: Number(speed) }));
  }

  togglePause(): void {
    this.send({ paused: !this.page.frame?.pace.paused });
  }

  step(): void {
    this.send({ step: true });
  }

  show({ pace, counts, playerCount, tick, hour, day, threads, seed }: Frame): void {
    const minutes = Math.floor(hour * 60 + 1e-6);
    const title = `${seed} · Teeming inspector`;
    if (document.title !== title) document.title = title;
    show('pause', pace.paused ? 'Play' : 'Pause');
    show('alive', whole(sum(counts) - counts[STATES.indexOf('dead')]));
    show('players', whole(playerCount));
    show('tick', whole(tick));
    show('rate', this.rate(tick, pace.paused));
    show('day', `Day ${day}`);
    show('clock', [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':'));
    show('threads', threads === 0 ? 'inline' : String(threads));
    const tooFast = { disabled: '', title: 'The host keeps time, so the world can only be slowed' };
    const buttons = SPEEDS.map((speed) => {
      const attributes = { 'data-speed': String(speed), 'aria-pressed': String(speed === pace.speed) };
      return el('button', speed > pace.maxSpeed ? { ...attributes, ...tooFast } : attributes, `${speed}×`);
    });
    update(byId('speeds'), buttons);
  }

  /** In order, since a step that overtook a play would be lost. A failure shows in the notice that frames give. */
  private send(control: Control): void {
    this.sending = this.sending
      .then(() => sendControl(control))
      .then(
        () => this.page.changed(),
        () => {},
      );
  }

  private rate(tick: number, paused: boolean): string {
    const at = performance.now();
    if (paused) this.arrivals = [];
    else if (tick !== this.arrivals.at(-1)?.tick) this.arrivals.push({ at, tick });
    while (this.arrivals.length > 2 && this.arrivals[0].at < at - RATE_MS) this.arrivals.shift();
    if (this.arrivals.length < 2) return paused ? 'paused' : '–';
    const [first, last] = [this.arrivals[0], this.arrivals.at(-1)!];
    const rate = ((tick - first.tick) * 1000) / ((at > last.at + RATE_MS ? at : last.at) - first.at);
    return rate < 10 ? tenths(rate) : whole(rate);
  }
}
