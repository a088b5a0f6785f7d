/** Snapshots save fields and columns by name, and the hash takes them in order of name. These are stored under another. */
const STORED_NAMES: Record<string, string> = {
  capCount: 'kept',
  firstHit: 'mail',
  linkedPlayer: 'keeper',
  linkedSerial: 'keeperSerial',
  scriptWalk: 'errand',
};

export const storedName = (name: string): string => STORED_NAMES[name] ?? name;
