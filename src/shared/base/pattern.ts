/** Whether `name` matches `pattern`, in which each `*` stands for any run of characters. Never backtracks. */
export function matchesPattern(pattern: string, name: string): boolean {
  const parts = pattern.split('*');
  if (parts.length === 1) return pattern === name;
  const head = parts[0];
  const tail = parts[parts.length - 1];
  if (!name.startsWith(head)) return false;
  let from = head.length;
  for (const part of parts.slice(1, -1)) {
    const found = name.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return name.length - tail.length >= from && name.endsWith(tail);
}
