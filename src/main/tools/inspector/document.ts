import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';

/** The same folder whether this file runs from `src` or from `dist`. */
const BUILT = new URL('../../../../dist/inspector/', import.meta.url);

/** The page as one document, so that one token opens it, with a policy that lets nothing else run. */
export async function loadDocument(): Promise<{ html: string; policy: string }> {
  const [frame, script, style] = await Promise.all(
    ['index.html', 'main.js', 'style.css'].map((name) => readFile(new URL(name, BUILT), 'utf8')),
  ).catch((cause: unknown) => {
    throw new Error("The inspector's page is missing from dist/inspector; `npm run build` makes it", { cause });
  });
  const hash = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  return {
    html: frame.replace('<!-- code -->', () => `<style>${style}</style><script type="module">${script}</script>`),
    policy: [
      "default-src 'none'",
      `script-src ${hash(script)}`,
      `style-src ${hash(style)}`,
      "connect-src 'self'",
      'img-src data:',
      "base-uri 'none'",
      "form-action 'none'",
      "frame-ancestors 'none'",
      "require-trusted-types-for 'script'",
    ].join('; '),
  };
}
