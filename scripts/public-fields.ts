/** The fields of the public option and input types, as the compiler resolves them for an editor. */
import { fileURLToPath } from 'node:url';
import { type API, type Checker, ModuleKind, type Symbol, SymbolFlags, type Type } from 'typescript/sync';

const TYPES = {
  index: [
    'WorldOptions',
    'ReloadOptions',
    'ReplayOptions',
    'InspectorOptions',
    'Input',
    'Template',
    'Spell',
    'SpawnPoint',
    'PlacedRule',
    'Chunk',
    'Column',
    'Span',
  ],
  director: ['DirectorOptions'],
  colyseus: ['ZonesOptions'],
};
/** Objects that the user already has, and does not fill in. */
const OPAQUE = new Set(['pool', 'logger', 'signal', 'restore', 'scripts', 'columns', 'schema', 'positions', 'indices']);

export interface Field {
  /** Such as `WorldOptions.templates[].health` or `Input(join).level`. */
  path: string;
  symbol: Symbol;
  isOptional: boolean;
  comment: string;
}

/** From the source, or from the built declarations. */
export function publicFields(api: API, folder: 'src' | 'dist'): Field[] {
  const fileOf = (entry: string): string =>
    fileURLToPath(new URL(`../${folder}/${entry}${folder === 'src' ? '.ts' : '.d.ts'}`, import.meta.url));
  const options = { strict: true, module: ModuleKind.NodeNext, types: ['node'], allowImportingTsExtensions: true };
  const program = api.createProgram(Object.keys(TYPES).map(fileOf), options);
  const { checker } = program.getProject();
  return Object.entries(TYPES).flatMap(([entry, names]) => {
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(fileOf(entry))!)!);
    return names.flatMap((name) => {
      const symbol = checker.getAliasedSymbol(exported.find((each) => each.name === name)!);
      return [...fieldsOf(checker, checker.getDeclaredTypeOfSymbol(symbol), name, [])];
    });
  });
}

function* fieldsOf(checker: Checker, type: Type, path: string, outer: Type[]): Generator<Field> {
  if (outer.includes(type)) return;
  const within = [...outer, type];
  if (type.isUnionType()) for (const member of type.getTypes()) yield* fieldsOf(checker, member, path, within);
  if (!type.isObjectType() && !type.isIntersectionType()) return;
  for (const { valueType } of checker.getIndexInfosOfType(type))
    yield* fieldsOf(checker, valueType, `${path}[]`, within);
  if (checker.isArrayLikeType(type)) return;
  const symbols = checker.getPropertiesOfType(type);
  const tag = symbols.find(({ name }) => name === 'type');
  const holder = tag ? `${path}(${checker.typeToString(checker.getTypeOfSymbol(tag)).replaceAll('"', '')})` : path;
  for (const symbol of symbols) {
    const own = `${holder}.${symbol.name}`;
    const isOptional = (symbol.flags & SymbolFlags.Optional) !== 0;
    yield { path: own, symbol, isOptional, comment: checker.getDocumentationCommentOfSymbol(symbol) };
    if (!OPAQUE.has(symbol.name)) yield* fieldsOf(checker, checker.getTypeOfSymbol(symbol), own, within);
  }
}
