import { type Node, parseTree } from 'jsonc-parser';
import type { FieldPath, LineAndColumn } from '../problems/location.ts';

/** Finds lines and columns in a JSON text. It does no work until asked, as most files have nothing to report. */
export class Positions {
  readonly #text: string;
  readonly #properties = new Map<Node, Map<string, Node>>();
  #root: Node | undefined;
  #lineStarts: number[] | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  ofPath(path: FieldPath, part: 'key' | 'value'): LineAndColumn {
    let node = (this.#root ??= parseTree(this.#text, [], { allowTrailingComma: true })!);
    for (const key of path) {
      const child = node.type === 'object' ? this.#valueOf(node, String(key)) : node.children?.[key as number];
      if (!child) return this.ofOffset(node.offset);
      node = child;
    }
    return this.ofOffset(part === 'key' && node.parent?.type === 'property' ? node.parent.offset : node.offset);
  }

  ofOffset(offset: number): LineAndColumn {
    this.#lineStarts ??= [0, ...Array.from(this.#text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    let [low, high] = [0, this.#lineStarts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#lineStarts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - this.#lineStarts[low] + 1 };
  }

  /** Picks as the loader does: the key as spelt, else in any letter case, and the last of several. */
  #valueOf(object: Node, key: string): Node | undefined {
    let values = this.#properties.get(object);
    if (!values) {
      values = new Map();
      for (const { children = [] } of object.children ?? []) {
        const written = String(children[0].value);
        values.set(`=${written}`, children[1]).set(`~${written.trim().toLowerCase()}`, children[1]);
      }
      this.#properties.set(object, values);
    }
    return values.get(`=${key}`) ?? values.get(`~${key.toLowerCase()}`);
  }
}
