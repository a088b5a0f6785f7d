import { clockTime, counted, printable, quote } from '../../../shared/base/text.ts';
import { colorsFor } from '../../content/problems/print.ts';
import { didYouMean } from '../../content/problems/suggest.ts';
import type { Explanation, Input, Position, World } from '../../world/api.ts';
import { UsageError } from './arguments.ts';
import { ScenarioRunner } from './runner.ts';
import { announce, loadScenario, type Overrides, type Scenario } from './scenario.ts';
import { table } from './terminal.ts';

export interface ExplainFlags extends Overrides {
  at: Position;
  rule?: string;
  hour?: number;
  day?: number;
  ticks: number;
  player?: Position[];
  bots: number;
  json?: boolean;
}

/** `teeming explain`: gives the exit status. */
export async function explainCommand(path: string, flags: ExplainFlags): Promise<number> {
  const scenario = await loadScenario(path, flags);
  checkRule(scenario, flags.rule);
  announce(scenario);
  const runner = await ScenarioRunner.open(scenario, flags.bots);
  const { world } = runner;
  try {
    for (let tick = 1; tick <= flags.ticks; tick++) await runner.step(setScene(world, flags, tick));
    const answers = await world.explainSpawn({ at: flags.at, rule: flags.rule });
    const lines = flags.json ? [printable(JSON.stringify(answers))] : describe(answers, world, scenario, flags.at);
    process.stdout.write(`${lines.join('\n')}\n`);
    return 0;
  } finally {
    await world.close();
  }
}

function checkRule({ content: { spawnRules } }: Scenario, rule: string | undefined): void {
  const ids = [...spawnRules.beacons, ...spawnRules.world, ...spawnRules.markers].map(({ id }) => id);
  if (rule === undefined || ids.includes(rule)) return;
  throw new UsageError(
    `there is no beacon, world or marker rule ${quote(rule)}. ${didYouMean(rule, ids) ?? ''}`.trim(),
  );
}

/** Players are there from the start. The clock is set last, so that the answer is for that very time. */
function setScene(world: World, { player = [], hour, day, ticks }: ExplainFlags, tick: number): Input[] {
  const inputs = (tick === 1 ? player : []).map((at, i): Input => ({ type: 'join', player: `--player ${i + 1}`, at }));
  if (tick === ticks && (hour ?? day) !== undefined) {
    inputs.push({ type: 'setClock', hour: hour ?? world.stats().hour, day });
  }
  return inputs;
}

function describe(answers: Explanation[], world: World, { generated }: Scenario, at: Position): string[] {
  const { green, yellow } = colorsFor(process.stdout);
  const { ticks, hour, day, players } = world.stats();
  const when = `after ${counted(ticks, 'tick')}, at ${clockTime(hour)} on day ${day}`;
  const lines = [`At ${at.join(',')} ${when}, with ${counted(players, 'player')}:`, ''];
  if (answers.length === 0) return [...lines, 'There are no beacon, world or marker rules.'];

  const sorted = answers.toSorted((a, b) => Number(b.canSpawn) - Number(a.canSpawn));
  const rows = sorted.map(({ rule, kind, gate, message }) => {
    const plot = gate && generated?.plots.find((each) => each.rule === rule && each.kind === kind);
    const hint = plot && plot.centre.some((value, i) => Math.abs(value - at[i]) > 1);
    return [rule, kind, gate ?? 'yes', hint ? `${message} (its plot is at ${plot.centre.join(',')})` : message];
  });
  return [...lines, ...table(rows).map((line, i) => `${sorted[i].canSpawn ? green('✓') : yellow('✗')} ${line}`)];
}
