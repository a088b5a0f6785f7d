import type { Moment } from '../../shared/base/time.ts';
import type { Options } from '../content/schema/options.ts';

/** Keeps `moment` at the tick under way or, between ticks, at the next one. */
export class Clock {
  readonly moment: Moment = { tick: 1, timerTick: 1, hour: 0.5, day: 0 };
  /** The hour follows from when it was last set, so that it gathers no error. */
  setting = { tick: 1, hour: 0, day: 0 };
  private readonly ticksInADay: number;

  constructor({ clock, tickRate }: Options) {
    this.ticksInADay = clock.frozen ? Infinity : clock.daySeconds * tickRate;
    this.set(clock.hour, clock.day);
  }

  set(hour: number, day = this.moment.day): void {
    this.setting = { tick: this.moment.tick, hour, day };
    this.update();
  }

  advance(): void {
    this.moment.tick++;
    this.moment.timerTick++;
    this.update();
  }

  private update(): void {
    const { moment, setting } = this;
    const hours = setting.hour + ((moment.tick - setting.tick) * 24) / this.ticksInADay;
    moment.hour = hours % 24;
    moment.day = setting.day + Math.floor(hours / 24);
  }
}
