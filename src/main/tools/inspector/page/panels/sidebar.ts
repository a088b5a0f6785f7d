/** The panel for whatever is selected. */
import type { Actor, GroundReport, Xz } from '../../../../queries/map/protocol.ts';
import { fetchGround } from '../api.ts';
import { byId, el, onPress, update } from '../dom.ts';
import type { PageState } from '../state.ts';
import { actorCard, groundCard, missingCard, ruleList } from './cards.ts';

const GROUND_MS = 500;
/** With fewer rules than this, there is nothing to search. */
const FILTER_FROM = 12;

export class Sidebar {
  private readonly page: PageState;
  private readonly filter = byId<HTMLInputElement>('filter');
  private answer: { ground: Xz; report: GroundReport | Error } | null = null;
  private asked = { question: '', at: 0 };
  private isAsking = false;

  constructor(page: PageState) {
    this.page = page;
    this.filter.oninput = () => {
      page.ruleFilter = this.filter.value;
      page.changed();
    };
    onPress('actor', (json) => page.select(JSON.parse(json) as Actor, true));
    onPress('close', () => page.select(null));
    onPress('follow', () => page.toggleFollowing());
    onPress('cut', (height) => {
      page.cut = Number(height);
      page.changed();
    });
  }

  show(): void {
    const { actor, ground, details, described, frame, isFollowing, ruleFilter } = this.page;
    if (this.filter.value !== ruleFilter) this.filter.value = ruleFilter;
    if (ground) void this.ask(ground);
    // Until the answer comes, the last card stays, rather than a blank between the two.
    if (ground ? this.answer?.ground !== ground : actor !== null && actor !== described) return;
    const report = ground && this.answer!.report;
    let [card, rules]: (HTMLElement | null)[][] = [[], []];
    if (report instanceof Error) card = [el('p.dim', {}, report.message)];
    else if (report) [card, rules] = [groundCard(report), ruleList(report)];
    else if (details) card = actorCard(details, frame!.tickRate, isFollowing);
    else if (actor !== null) card = missingCard(actor);
    byId('help').hidden = card.length > 0;
    this.filter.hidden = !report || (rules.length < FILTER_FROM && ruleFilter === '');
    update(byId('details'), card);
    update(byId('rules'), rules);
  }

  private async ask(ground: Xz): Promise<void> {
    const query = { x: ground[0], z: ground[1], cut: this.page.cut, filter: this.page.ruleFilter };
    const question = JSON.stringify(query);
    const isFresh = question === this.asked.question && performance.now() < this.asked.at + GROUND_MS;
    if (this.isAsking || (isFresh && this.answer?.ground === ground)) return;
    this.isAsking = true;
    const report = await fetchGround(query).catch((error: Error) => error);
    this.isAsking = false;
    this.asked = { question, at: performance.now() };
    this.answer = { ground, report };
    this.show();
  }
}
