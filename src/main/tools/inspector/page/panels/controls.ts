/** Pause, step and speed, and for a recording its timeline. */
import { type Control, type Frame, SPEEDS } from '../../../../queries/map/protocol.ts';
import { sendControl } from '../api.ts';
import { byId, el, onPress, show, update } from '../dom.ts';
import type { PageState } from '../state.ts';
import { whole } from '../words.ts';
import { flash } from './status.ts';

export class Controls {
  private readonly page: PageState;
  private readonly slider = byId<HTMLInputElement>('seek');
  private readonly box = byId<HTMLInputElement>('seek-tick');
  /** As the world will be once all that was sent has reached it, so that a second press does not repeat the first. */
  private paused = false;
  private sending = Promise.resolve();
  private unanswered = 0;
  private answeredAt = 0;
  private isDragging = false;
  private isRecording = false;

  constructor(page: PageState) {
    const { slider, box } = this;
    this.page = page;
    byId('pause').onclick = () => this.togglePause();
    byId('step').onclick = () => this.step();
    byId('back').onclick = () => this.seek('back');
    byId('next-fault').onclick = () => this.seek('fault');
    onPress('speed', (speed) => this.send({ speed: Number(speed) }, this.paused));
    slider.oninput = () => {
      this.isDragging = true;
      box.value = slider.value;
    };
    slider.onchange = () => {
      this.isDragging = false;
      this.seek(Number(slider.value));
    };
    byId('seek-form').onsubmit = (event) => {
      event.preventDefault();
      const tick = box.value.replaceAll(/[\s,]/g, '');
      if (/^\d{1,15}$/.test(tick)) this.seek(Number(tick));
      else flash('Give the number of a tick');
      box.blur();
    };
  }

  togglePause(): void {
    this.send({ paused: !this.paused }, !this.paused);
  }

  step(): void {
    this.send({ step: true }, true);
  }

  seek(seek: Control['seek']): void {
    if (this.isRecording) this.send({ seek }, true);
  }

  show({ pace, timeline, tick }: Frame, askedAt: number): void {
    const isCurrent = this.unanswered === 0 && askedAt >= this.answeredAt;
    // While it runs to a tick, the button stops it.
    if (isCurrent) this.showPaused(pace.paused && (timeline?.goal ?? null) === null);
    const tooFast = { disabled: '', title: 'The host keeps time, so the world can only be slowed' };
    const buttons = SPEEDS.map((speed) => {
      const attributes = { 'data-speed': String(speed), 'aria-pressed': String(speed === pace.speed) };
      return el('button', speed > pace.maxSpeed ? { ...attributes, ...tooFast } : attributes, `${speed}×`);
    });
    update(byId('speeds'), buttons);
    this.isRecording = timeline !== null;
    byId('timeline').hidden = !timeline;
    if (!timeline) return;
    show('seek-name', timeline.name);
    show('seek-last', `of ${whole(timeline.last)}`);
    Object.assign(this.slider, { min: timeline.first, max: timeline.last });
    if (!isCurrent || this.isDragging || timeline.goal !== null) return;
    this.slider.value = String(tick);
    if (document.activeElement !== this.box) this.box.value = String(tick);
  }

  private showPaused(paused: boolean): void {
    this.paused = paused;
    show('pause', paused ? 'Play' : 'Pause');
  }

  /** In order, since a step that overtook a play would be lost. */
  private send(control: Control, paused: boolean): void {
    this.showPaused(paused);
    this.unanswered++;
    this.sending = this.sending.then(async () => {
      await sendControl(control).catch((error: Error) => flash(error.message));
      this.unanswered--;
      this.answeredAt = performance.now();
      this.page.changed();
    });
  }
}
