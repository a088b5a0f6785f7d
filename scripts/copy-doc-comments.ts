/**
 * The public option types are inferred from zod schemas, and the compiler writes inferred types without their fields'
 * doc comments. This puts each comment into the built declarations, where users' editors look for it.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { API } from 'typescript/sync';
import { publicFields } from './public-fields.ts';

const api = new API();
const comments = new Map(publicFields(api, 'src').map(({ path, comment }) => [path, comment]));
/** By file, and then by offset. */
const insertions = new Map<string, Map<number, string>>();
for (const { path, symbol, comment } of publicFields(api, 'dist')) {
  const wanted = comments.get(path);
  if (comment || !wanted) continue;
  const declaration = symbol.declarations[0].resolve()!;
  const { fileName } = declaration.getSourceFile();
  insertions.set(fileName, (insertions.get(fileName) ?? new Map<number, string>()).set(declaration.getStart(), wanted));
}
api.close();

for (const [file, byOffset] of insertions) {
  let text = readFileSync(file, 'utf8');
  for (const [at, comment] of [...byOffset].sort(([a], [b]) => b - a)) {
    const indent = text.slice(text.lastIndexOf('\n', at), at);
    text = `${text.slice(0, at)}/** ${comment.replace(/\s+/g, ' ')} */${indent}${text.slice(at)}`;
  }
  writeFileSync(file, text);
}
