/**
 * Rewrites the compiled simulation so that each module uses only constants of its own. V8 folds those into the code
 * that it optimises, but loads and checks an imported or exported name on every use. Layers have no circles and export
 * no variables, so a copy made at import is the same thing. Every line keeps its number.
 */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDERS = ['shared', 'workers', 'main/state', 'main/systems', 'main/tick'];

// As the compiler prints them.
const IMPORT = /^import \{ ([\w, ]+?),? \} from ('\.[^']+');/gm;
const EXPORT = /^export ((?:const|class|(?:async )?function) (\w+))/gm;

function bindImports(code: string): string {
  return code.replaceAll(IMPORT, (_, list: string, path: string) => {
    const names = list.split(', ').map((name) => name.split(' as '));
    const imports = names.map(([name, local = name]) => `${name} as ${local}$`);
    const copies = names.map(([name, local = name]) => `${local} = ${local}$`);
    return `import { ${imports.join(', ')} } from ${path}; const ${copies.join(', ')};`;
  });
}

function bindExports(code: string): string {
  const copies = [...code.matchAll(EXPORT)].map(
    ([, , name]) => `const ${name}$ = ${name}; export { ${name}$ as ${name} };\n`,
  );
  return code.replaceAll(EXPORT, '$1') + copies.join('');
}

for (const folder of FOLDERS.map((name) => join('dist', name))) {
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const path = join(folder, name);
    if (path.endsWith('.js')) writeFileSync(path, bindExports(bindImports(readFileSync(path, 'utf8'))));
  }
}
