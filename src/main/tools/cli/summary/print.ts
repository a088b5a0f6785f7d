/** A run's summary, for a person to read. */
import { counted, printable } from '../../../../shared/base/text.ts';
import { colorsFor } from '../../../content/problems/print.ts';
import { figure, table } from '../terminal.ts';
import type { SilentRule, Summary } from './summary.ts';

const ROWS_SHOWN = 40;
const TEMPLATES_WIDTH = 40;
const NEVER_TRIED: Partial<Record<SilentRule['kind'], string>> = {
  marker: 'never tried: not placed, not triggered, or no player came near',
  beacon: 'never tried: no player stayed near one for its first wait',
  world: 'never tried: no chunk with room has its environments',
};

export function printSummary(summary: Summary, title: string, stream: NodeJS.WriteStream): void {
  const { bold, yellow, red } = colorsFor(stream);
  const section = (heading: string, lines: string[], most = ROWS_SHOWN): string[] =>
    lines.length === 0 ? [] : [heading, ...shortened(lines, most).map((line) => `  ${line}`), ''];
  const { ticks, tickRate, interrupted, neverSpawned, blockedSpawnPoints, faults, refusedInputs } = summary;
  const reached = summary.lastTick === ticks ? '' : `, to tick ${figure(summary.lastTick)}`;
  const length = `${counted(ticks, 'tick')}, ${figure(Math.round(ticks / tickRate))} s of play${reached}`;
  const silent = [
    ...neverSpawned.map((rule) => [rule.kind, rule.rule, whySilent(rule)]),
    ...blockedSpawnPoints.map((name) => ['point', name, 'has no room for the creatures it owes']),
  ];
  const ground = table(summary.ground.map(({ kind, rule, assumed }) => [kind, rule, assumed]));
  const lines = [
    bold(`${printable(title)}: ${interrupted ? 'stopped after ' : ''}${length}`),
    '',
    ...section(bold('Generated world'), summary.generated.map(printable)),
    ...section(bold('Ground assumed (a rule needs such ground in your world too)'), ground, Infinity),
    ...section(bold('Spawns'), sourceLines(summary)),
    ...section(yellow('Never spawned (teeming explain tells more)'), table(silent)),
    ...section(yellow('Inputs refused'), table(refusedInputs.map(({ input, count }) => [count, input]))),
    ...section(red('Faults'), table(faults.map(({ fault, count }) => [count, fault]))),
    ...totals(summary).map(([label, text]) => `${bold(label.padEnd(9))}  ${text}`),
  ];
  stream.write(`${lines.join('\n')}\n`);
}

function shortened(lines: string[], most: number): string[] {
  const more = lines.length - most;
  return more <= 0 ? lines : [...lines.slice(0, most), `and ${figure(more)} more; --json lists them all`];
}

function whySilent({ kind, gate, refusals, impossible }: SilentRule): string {
  const stopped = gate && `stopped by the ${gate} gate ${counted(refusals, 'time')}`;
  if (impossible) return `${stopped ?? 'never tried'}; it never can: ${impossible}`;
  return stopped ?? NEVER_TRIED[kind]!;
}

function sourceLines({ sources }: Summary): string[] {
  if (sources.length === 0) return ['Nothing spawned.'];
  const rows = sources.map(({ kind, name, spawned, killed, respawned, templates }) => {
    return [kind, name ?? '-', spawned, killed, respawned, commonest(templates)];
  });
  return table([['kind', 'from', 'spawned', 'killed', 'respawned', 'creatures'], ...rows]);
}

function commonest(templates: Record<string, number>): string {
  const names = Object.keys(templates).sort((a, b) => templates[b] - templates[a]);
  let shown = 1;
  while (shown < names.length && names.slice(0, shown + 1).join(', ').length <= TEMPLATES_WIDTH) shown++;
  return names.slice(0, shown).join(', ') + (shown < names.length ? ` +${names.length - shown}` : '');
}

function totals(summary: Summary): [label: string, text: string][] {
  const { players, tickMs, threads, suppressed } = summary;
  const lives = (['spawned', 'killed', 'respawned', 'alive'] as const).map((key) => `${figure(summary[key])} ${key}`);
  const times = (['p50', 'p99', 'max'] as const).map((key) => `${key} ${tickMs[key].toFixed(2)} ms`);
  const where = threads === 0 ? 'inline' : `on ${counted(threads, 'worker')}`;
  const fates = `${figure(players.count)} in the world, ${counted(players.deaths, 'death')}, ${counted(players.respawns, 'respawn')}`;
  const levels = `${figure(players.experience)} XP, ${counted(players.levelUps, 'level-up')}, top level ${players.topLevel}`;
  return [
    ['Creatures', lives.join(', ') + (suppressed > 0 ? `; ${counted(suppressed, 'spawn')} suppressed` : '')],
    ['Combat', `${counted(summary.fights, 'fight')}, ${counted(summary.attacks, 'attack')} by creatures`],
    ['Players', players.count === 0 ? 'none; --bots adds some' : `${fates}; ${levels}`],
    ['Tick time', `${times.join(', ')}; ${summary.seconds.toFixed(1)} s in all, ${where}`],
    ['Hash', summary.hash],
  ];
}
