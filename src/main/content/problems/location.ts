export type FieldPath = readonly PropertyKey[];

export interface LineAndColumn {
  line: number;
  column: number;
}

/** Where some content was written: a file, a folder, or the host's code. */
export interface SourceText {
  file: string | null;
  /** Finds a value or its key. For a path that is not there, it finds the nearest thing around it. */
  locate?: (path: FieldPath, part: 'key' | 'value') => LineAndColumn;
}

/** One value in a source. */
export interface FieldLocation {
  source: SourceText;
  path: FieldPath;
  part?: 'key';
}

export function wholeFile(file: string | null): FieldLocation {
  return { source: { file }, path: [] };
}

export function within(place: FieldLocation, ...keys: FieldPath): FieldLocation {
  return { source: place.source, path: [...place.path, ...keys] };
}

export function keyOf(place: FieldLocation, key: PropertyKey): FieldLocation {
  return { ...within(place, key), part: 'key' };
}

/** `templates.Wolf.loot[0]`, with brackets and quotes round a key that is not one word. */
export function formatPath(path: FieldPath): string {
  const steps = path.map((key, index) => {
    if (typeof key !== 'string') return `[${String(key)}]`;
    if (!/^[\p{L}\p{N}_$-]{1,200}$/u.test(key)) return `[${JSON.stringify(key.slice(0, 200))}]`;
    return index === 0 ? key : `.${key}`;
  });
  return steps.join('');
}
