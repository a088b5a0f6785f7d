/** The commands and their flags. Each command is loaded when it is used, so that `--help` is quick. */
import { createRequire } from 'node:module';
import { Command, CommanderError, Option } from 'commander';
import { LIMITS } from '../../../shared/base/limits.ts';
import { counted, messageOf, printable } from '../../../shared/base/text.ts';
import { mayHoldPassword } from '../../content/load/store-address.ts';
import { printProblems } from '../../content/problems/print.ts';
import { ContentError } from '../../content/problems/problem.ts';
import {
  addFile,
  addPosition,
  database,
  file,
  hour,
  position,
  seed,
  threads,
  UsageError,
  wholeNumber,
  word,
} from './arguments.ts';
import type { CheckFlags } from './check.ts';
import type { ExplainFlags } from './explain.ts';
import type { ImportFlags } from './import.ts';
import type { InspectFlags } from './inspect/command.ts';
import type { ReplayFlags } from './replay.ts';
import type { RunFlags } from './run.ts';

/** Runs a command line, and gives its exit status. */
export async function main(args: string[]): Promise<number> {
  let status = 0;
  try {
    await program(args, (result) => (status = result)).parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    reportError(error);
    return error instanceof UsageError ? 2 : 1;
  }
}

function reportError(error: unknown): void {
  if (error instanceof ContentError) {
    printProblems({ errors: error.errors });
    process.stderr.write(`${counted(error.errors.length, 'error')}; nothing was run.\n`);
  } else writeLines(`error: ${messageOf(error)}\n`);
  if (process.env.TEEMING_DEBUG) console.error(error);
}

function writeLines(text: string): void {
  process.stderr.write(text.split('\n').map(printable).join('\n'));
}

/** Commander repeats an argument that it refuses, or the part of it after `=`. */
function withoutPasswords(text: string, args: string[]): string {
  const secrets = args.map((arg) => arg.replace(/^--(?!password|pwd)[\w-]+=/, '')).filter(mayHoldPassword);
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, '***'), text);
}

function program(args: string[], finish: (status: number) => void): Command {
  const { version } = createRequire(import.meta.url)('../../../../package.json') as { version: string };
  const teeming = new Command('teeming')
    .description('Populates a game world and runs its creatures.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (text) => writeLines(withoutPasswords(text, args)) })
    .showHelpAfterError('(add --help for usage)');

  worldCommand(teeming, 'run')
    .description('run a world and print a summary')
    .option('--ticks <n>', 'how many ticks to run', wholeNumber(0))
    .option('--events <file>', 'write every event as JSON Lines; - is stdout', file)
    .option('--load <snapshot>', 'go on from a snapshot; --ticks then counts further ticks', file)
    .option('--save <snapshot>', 'write a snapshot after the last tick', file)
    .option('--record <recording>', 'write a recording for teeming replay', file)
    .option('--json', 'print the summary as one JSON object')
    .option('--watch', 'run in real time, and reload rules and templates when their files change')
    .action(async (path: string | undefined, flags: RunFlags) =>
      finish(await (await import('./run.ts')).runCommand(path, flags)),
    );

  teeming
    .command('check')
    .description('list every error and warning')
    .argument('<world>', 'a world file, or a pack: a folder, a .zip or a .jar', file)
    .option('--strict', 'fail on warnings too')
    .addOption(dialectOption())
    .addOption(assetsOption())
    .option('--json', 'print everything as one object')
    .action(async (path: string, flags: CheckFlags) =>
      finish(await (await import('./check.ts')).checkCommand(path, flags)),
    );

  teeming
    .command('explain')
    .description('say why each rule can or cannot spawn at a place')
    .argument('<world>', 'a world file, or a pack: a folder, a .zip or a .jar', file)
    .requiredOption('--at <x,y,z>', 'the place', position)
    .option('--rule <id>', 'only this rule', word)
    .option('--hour <hour>', 'the time of day, such as 21.5 or 21:30', hour)
    .option('--day <n>', 'the day; the moon phase is this modulo 5', wholeNumber(0, 1e9))
    .option('--ticks <n>', 'ticks to run first, with their inputs', wholeNumber(1), 1)
    .option('--player <x,y,z>', 'put a player here; may be repeated', addPosition)
    .option('--bots <n>', 'pretend players to add', wholeNumber(0, LIMITS.bots), 0)
    .option('--seed <seed>', 'any text or number', seed)
    .addOption(dialectOption())
    .addOption(assetsOption())
    .option('--json', 'print the answers as a JSON list')
    .action(async (path: string, flags: ExplainFlags) =>
      finish(await (await import('./explain.ts')).explainCommand(path, flags)),
    );

  worldCommand(teeming, 'inspect')
    .description(
      'serve a live map of a world to a browser; the world may also be a recording, or a program that makes one',
    )
    .argument('[args...]', "a program's own arguments; put -- before any flag")
    .option('--load <snapshot>', 'go on from a snapshot', file)
    .option('--watch', 'reload rules and templates when their files change')
    .option('--script <module>', 'for a recording: use these script modules instead; may be repeated', addFile)
    .option('--paused', 'wait before the first tick')
    .option('--port <n>', 'the port to listen on (default: any free one)', wholeNumber(0, 65_535))
    .option('--host <address>', 'the address to listen on; any but loopback needs a token (default: 127.0.0.1)', word)
    .addOption(
      new Option('--token <secret>', 'refuse requests that do not carry this').env('TEEMING_TOKEN').argParser(word),
    )
    .action(async (path: string | undefined, rest: string[], flags: InspectFlags) =>
      finish(await (await import('./inspect/command.ts')).inspectCommand(path, rest, flags)),
    );

  teeming
    .command('replay')
    .description('run a recording again, and name the first tick that differs')
    .argument('<recording>', 'a file from teeming run --record, or world.record()', file)
    .addOption(threadsOption())
    .addOption(regionSizeOption())
    .option('--script <module>', 'use these script modules in place of the recorded ones; may be repeated', addFile)
    .option('--events <file>', 'write every event as JSON Lines; - is stdout', file)
    .option('--json', 'print the result as one JSON object')
    .action(async (path: string, flags: ReplayFlags) =>
      finish(await (await import('./replay.ts')).replayCommand(path, flags)),
    );

  teeming
    .command('import')
    .description("copy a world file's templates, levels and spawn points to a database")
    .argument('<world>', 'a world file', file)
    .option('--db <database>', "a SQLite file or a postgres:// URL (default: the file's store)", database)
    .action(async (path: string, flags: ImportFlags) =>
      finish(await (await import('./import.ts')).importWorld(path, flags)),
    );

  return teeming;
}

/** A command that runs a world, with the arguments that say which and how. */
function worldCommand(teeming: Command, name: string): Command {
  return teeming
    .command(name)
    .argument(
      '[world]',
      'a world file, or a pack (a folder, a .zip or a .jar) to make a world for (default: the bundled example)',
      file,
    )
    .addOption(threadsOption())
    .addOption(regionSizeOption())
    .option('--seed <seed>', 'any text or number', seed)
    .addOption(dialectOption())
    .addOption(assetsOption())
    .option('--bots <n>', 'how many pretend players to add', wholeNumber(0, LIMITS.bots))
    .option('--db <database>', 'keep players and respawn timers in a SQLite file or at a postgres:// URL', database);
}

function threadsOption(): Option {
  return new Option('--threads <n>', 'worker threads: a number, 0 for none, or auto').argParser(threads);
}

function regionSizeOption(): Option {
  return new Option('--region-size <n>', "chunks along a region's side").argParser(wholeNumber(1));
}

function assetsOption(): Option {
  return new Option(
    '--assets <pack>',
    "load this pack first, such as the game's Assets.zip; may be repeated",
  ).argParser(addFile);
}

function dialectOption(): Option {
  return new Option('--dialect <name>', 'read every pack as the documentation does, or as the game does').choices([
    'docs',
    'game',
  ]);
}
