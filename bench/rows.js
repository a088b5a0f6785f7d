/** What suites share. `row(label, settings)` measures one row. */
export const ratio = (a, b) => `${(a / b).toFixed(2)}×`;

export async function inlineAndOnTwo(row, label, settings) {
  const inline = await row(label, { ...settings, threads: 0 });
  const onTwo = await row(label, { ...settings, threads: 2 });
  if (inline.hash !== onTwo.hash) throw new Error(`${label}: the hash on two workers is not the hash inline`);
  onTwo.note = `${ratio(inline.p50, onTwo.p50)} as fast as inline`;
  return inline;
}

export function againstPeer(inline, peer) {
  peer.note = `Teeming inline is ${ratio(peer.p50 / peer.creatures, inline.p50 / inline.creatures)} as fast`;
}

export function againstFloor(inline, floor) {
  return `${ratio(inline.p50 / inline.creatures, floor.p50 / floor.creatures)} the floor`;
}
