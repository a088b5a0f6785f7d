import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A page's fenced blocks. One whose first line is a comment that names a file has that `name`. */
export function codeBlocks(text: string) {
  return Array.from(text.matchAll(/^```(\w+)\n(.*?)^```$/gms), ({ 1: language, 2: code, index }) => ({
    language,
    code,
    line: text.slice(0, index).split('\n').length,
    name: /^(?:\/\/|#|<!--) ([\w-]+\.\w+)(?: -->)?\n/.exec(code)?.[1],
  }));
}

const slug = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

/** The links and images in these pages that lead to no file under `root`, or to no heading in it. */
export function brokenLinks(root: string, pages: string[]) {
  return pages.flatMap((path) =>
    Array.from(readFileSync(join(root, path), 'utf8').matchAll(/\]\((?!https?:)([^)\s]+)\)/g), (match) => match[1])
      .filter((link) => {
        const [file, anchor] = link.split('#');
        const target = file ? join(root, dirname(path), file) : join(root, path);
        if (!target.startsWith(root) || !existsSync(target)) return true;
        if (!anchor) return false;
        return ![...readFileSync(target, 'utf8').matchAll(/^#+ (.*)/gm)].some((match) => slug(match[1]) === anchor);
      })
      .map((link) => `${path}: ${link}`),
  );
}

/** The tables between a heading and the next one. Each is a list of rows, from a column's title to its cell. */
export function tablesUnder(text: string, heading: string): Record<string, string>[][] {
  const section = text.split(/^#+ /m).find((each) => each.startsWith(`${heading}\n`));
  if (!section) throw new Error(`No heading "${heading}"`);
  return (section.match(/^(\|.*\n)+/gm) ?? []).map((table) => {
    const [titles, , ...rows] = table
      .trim()
      .split('\n')
      .map((line) =>
        line
          .split(/(?<!\\)\|/)
          .slice(1, -1)
          .map((cell) => cell.trim()),
      );
    return rows.map((cells) => Object.fromEntries(titles.map((title, i) => [title, cells[i]])));
  });
}
