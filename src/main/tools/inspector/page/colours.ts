import type { PHASES, SourceKind, StateName, Topic } from '../../../queries/map/protocol.ts';

export const INK = '#0b0f14';
export const DIM = '#8d9bab';
export const GOOD = '#8fe3a0';
export const WARN = '#ffc857';

export const LEG = '#f2f6fa';
export const EFFECT_COLOURS = { harmed: '#f070ff', helped: '#7dffd0' };
export const LINK_COLOURS = { open: '#ffe9a8', shut: '#ff6b6b' };
export const RIPPLE = '#9fdcff';

export const STATE_COLOURS: Record<StateName | 'player', string> = {
  idle: '#b5f0a5',
  patrol: '#4fdcc8',
  combat: '#ff6b6b',
  fleeing: '#ffd84d',
  returning: '#c9a0ff',
  asleep: '#8aa2d6',
  parked: '#b09a80',
  dead: '#9099a5',
  player: '#5cc8ff',
};

export const PLACE_COLOURS: Record<SourceKind, string> = {
  point: '#d8e2ec',
  marker: '#ff9ed2',
  beacon: '#ffb454',
  suppressor: '#a9b4ff',
};

export const PHASE_COLOURS: Record<(typeof PHASES)[number], string> = {
  intake: '#8aa2d6',
  think: '#4fdcc8',
  commit: '#ffb454',
  publish: '#ff9ed2',
};

export const TOPIC_COLOURS: Record<Topic, string> = {
  spawns: GOOD,
  deaths: '#c9a0ff',
  fights: '#ff8f80',
  players: STATE_COLOURS.player,
  other: '#b4c0cd',
  faults: WARN,
};

export type Rgb = [red: number, green: number, blue: number];

/** From sparse to dense. It grows lighter all the way, so that it reads without colour too. */
export const DENSITY_RAMP: Rgb[] = [
  [28, 26, 66],
  [70, 42, 116],
  [150, 62, 124],
  [236, 126, 92],
  [254, 236, 170],
];

export function mix(from: Rgb, to: Rgb, share: number): Rgb {
  return [
    from[0] + (to[0] - from[0]) * share,
    from[1] + (to[1] - from[1]) * share,
    from[2] + (to[2] - from[2]) * share,
  ];
}
