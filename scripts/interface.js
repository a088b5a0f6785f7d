/** Writes the report of the public interface to `interface/`. With `--check`, fails if that would change it. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';

const root = fileURLToPath(new URL('..', import.meta.url));
const { bin, exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const isChecking = process.argv.includes('--check');
const folder = isChecking ? mkdtempSync(join(tmpdir(), 'teeming-interface-')) : join(root, 'interface');

function reportTypes(types) {
  const name = basename(types, '.d.ts');
  const reportTempFolder = mkdtempSync(join(tmpdir(), 'teeming-interface-'));
  const quiet = { default: { logLevel: 'none' } };
  const configObject = {
    projectFolder: root,
    mainEntryPointFilePath: join(root, types),
    compiler: {
      overrideTsconfig: {
        compilerOptions: { module: 'nodenext', target: 'es2023', types: ['node'], strict: true, skipLibCheck: true },
      },
    },
    // Types that are not exported by name still reach users through those that are.
    apiReport: {
      enabled: true,
      reportFileName: name,
      reportFolder: folder,
      reportTempFolder,
      includeForgottenExports: true,
    },
    tsdocMetadata: { enabled: false },
    messages: { extractorMessageReporting: quiet, tsdocMessageReporting: quiet },
    newlineKind: 'lf',
  };
  const config = ExtractorConfig.prepare({ configObject, packageJsonFullPath: join(root, 'package.json') });
  const { succeeded } = Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => (message.handled = message.logLevel !== 'error'),
  });
  rmSync(reportTempFolder, { recursive: true });
  if (!succeeded) throw new Error(`Cannot read the types of ${types}`);
}

function reportCommands() {
  const help = (...args) =>
    execFileSync(process.execPath, [join(root, bin.teeming), ...args, '--help'], { encoding: 'utf8' });
  const overview = help();
  const commands = Array.from(overview.split('Commands:')[1].matchAll(/^ {2}(?!help)(\w+)/gm), (match) => match[1]);
  writeFileSync(join(folder, 'commands.txt'), [overview, ...commands.map((command) => help(command))].join('\n'));
}

mkdirSync(folder, { recursive: true });
for (const { types } of Object.values(exports)) if (types) reportTypes(types);
reportCommands();

if (isChecking) {
  try {
    execFileSync('git', ['--no-pager', 'diff', '--no-index', join(root, 'interface'), folder], { stdio: 'inherit' });
  } catch {
    console.error('The public interface has changed. If that is meant, and breaks nobody, run `npm run interface`.');
    process.exitCode = 1;
  }
  rmSync(folder, { recursive: true });
}
