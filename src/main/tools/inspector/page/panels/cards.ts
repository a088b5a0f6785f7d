/** What the sidebar says of a creature, a player or a column. */
import { type Actor, type Details, type GroundReport, SURFACE } from '../../../../queries/map/protocol.ts';
import { DIM, EFFECT_COLOURS, GOOD, STATE_COLOURS, WARN } from '../colours.ts';
import { type Child, el, swatch } from '../dom.ts';
import { tenths, whole } from '../words.ts';

type Card = (HTMLElement | null)[];

const nameOf = (actor: Actor): string => (typeof actor === 'number' ? `#${actor}` : actor);
const link = (actor: Actor): HTMLElement => el('button.link', { 'data-actor': JSON.stringify(actor) }, nameOf(actor));
const badge = (text: string, colour: string): HTMLElement => el('span.badge', { '--colour': colour }, text);
const bar = (share: number, colour: string): HTMLElement =>
  el('div.bar', { '--share': `${Math.round(share * 100) || 0}%`, '--colour': colour });

function heading(text: string, button: Child = null): HTMLElement {
  const close = el('button.small', { 'data-close': '', 'aria-label': 'Close' }, '×');
  return el('div.title', {}, el('h3', {}, text), button, close);
}

function factList(facts: [string, Child][]): HTMLElement {
  return el('dl.facts', {}, ...facts.flatMap(([name, value]) => [el('dt', {}, name), el('dd', {}, value)]));
}

function section(name: string, rows: HTMLElement[]): HTMLElement {
  return el('div', {}, el('h2', {}, name), ...(rows.length > 0 ? rows : [el('p.dim', {}, 'None')]));
}

export function actorCard(details: Details, tickRate: number, isFollowing: boolean): Card {
  const { title, badge: state, health, facts, target, threat, timers, effects } = details;
  const colour = STATE_COLOURS[state];
  const follow = el('button.small', { 'data-follow': '', 'aria-pressed': String(isFollowing) }, 'Follow');
  const top = [
    heading(title, follow),
    el('div.status', {}, badge(state, colour), health && el('span', {}, `${tenths(health[0])} / ${tenths(health[1])}`)),
    health && bar(health[0] / health[1], colour),
  ];
  const timeLeft = (ticks: number): HTMLElement => {
    const inTicks = el('span.dim', {}, ` · ${whole(ticks)} ${ticks === 1 ? 'tick' : 'ticks'}`);
    return el('span', {}, `${(ticks / tickRate).toFixed(1)} s`, inTicks);
  };
  const running = effects.map(({ name, stacks, by, ticks, isHarmful }) => {
    const mark = swatch(EFFECT_COLOURS[isHarmful ? 'harmed' : 'helped']);
    const giver = by === null ? [] : [el('span.dim', {}, ' by '), link(by)];
    return el(
      'div.row',
      {},
      el('span', {}, mark, stacks > 1 ? ` ${name} ×${stacks}` : ` ${name}`, ...giver),
      timeLeft(ticks),
    );
  });
  const effectList = running.length > 0 ? section('Effects', running) : null;
  if (state === 'player') return [...top, factList(facts), effectList];
  const threats = threat.flatMap(({ actor, amount }) => [
    el('div.row', {}, link(actor), el('span', {}, tenths(amount))),
    bar(amount / threat[0].amount, STATE_COLOURS.combat),
  ]);
  const clocks = timers.map(({ name, ticks }) => el('div.row', {}, el('span', {}, name), timeLeft(ticks)));
  return [
    ...top,
    factList([['Target', target ? link(target.actor) : 'none'], ...facts]),
    effectList,
    section('Threat', threats),
    section('Timers', clocks),
  ];
}

export function missingCard(actor: Actor): Card {
  const kind = typeof actor === 'number' ? 'creature' : 'player';
  return [heading(nameOf(actor)), el('p.status.dim', {}, `No such ${kind} is in the world now.`)];
}

export function groundCard({ at, floors, facts, rules }: GroundReport): Card {
  const buttons = floors.map((floor, i) => {
    const cut = i === floors.length - 1 ? SURFACE : floor;
    return el('button.small', { 'data-cut': String(cut), 'aria-pressed': String(floor === at[1]) }, tenths(floor));
  });
  const choice: [string, Child][] = floors.length > 0 ? [['Floors', el('div.floors', {}, ...buttons)]] : [];
  const open = rules.filter(({ gate }) => gate === null).length;
  return [
    heading(`Ground at ${Math.floor(at[0])}, ${Math.floor(at[2])}`),
    factList([...facts, ...choice]),
    floors.includes(at[1]) ? el('h2', {}, 'Rules', el('span', {}, `${open} of ${rules.length} can spawn`)) : null,
  ];
}

export function ruleList({ rules, more }: GroundReport): Card {
  const rows = rules.map(({ rule, kind, gate, message }) => {
    const colour = gate === null ? GOOD : gate === 'environment' || gate === 'unplaced' ? DIM : WARN;
    const name = el('span', {}, el('b', {}, rule), el('small', {}, kind));
    return el('div.rule', {}, el('div.row', {}, name, badge(gate ?? 'can spawn', colour)), el('p', {}, message));
  });
  return more > 0 ? [...rows, el('p.status.dim', {}, `${whole(more)} more; use the filter to reach them.`)] : rows;
}
