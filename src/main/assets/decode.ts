/** Bytes 0x80 to 0x9f of Windows-1252. Some versions of Node decode them as Latin-1's control codes. */
const WINDOWS_1252 = '€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ';
const strictUtf8 = new TextDecoder('utf-8', { fatal: true });

/** Text from UTF-8, UTF-16 or Windows-1252, without its byte order mark or a DOS end-of-file mark. */
export function decodeText(bytes: Buffer): string {
  const text = decode(bytes).replace(/^\ufeff+/, '');
  return text.endsWith('\u001a') ? text.slice(0, -1) : text;
}

function decode(bytes: Buffer): string {
  const order = utf16Order(bytes);
  if (order) return new TextDecoder(order).decode(bytes);
  try {
    return strictUtf8.decode(bytes);
  } catch {
    const marked = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    const latin1 = bytes.toString('latin1', marked ? 3 : 0);
    return latin1.replace(/[\u0080-\u009f]/g, (character) => WINDOWS_1252[character.charCodeAt(0) - 0x80]);
  }
}

function utf16Order(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // With no mark: JSON starts with an ASCII character, so one of its first two bytes is zero.
  if (bytes[0] !== 0 && bytes[1] === 0) return 'utf-16le';
  return bytes[0] === 0 && bytes[1] > 0 ? 'utf-16be' : undefined;
}
