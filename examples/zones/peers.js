/**
 * In place of a load balancer, the page is told of every process and tries each in turn. Each process publishes its
 * address every second, so Redis stores nothing that could go stale or be lost.
 */
import { setTimeout as sleep } from 'node:timers/promises';

const TOPIC = 'zones:addresses';
const SILENT_ROUNDS = 5;

export class Peers {
  #address;
  #onChange;
  /** By address, the round in which it was last heard. Rounds stand still while Redis is away. */
  #heard;
  #round = 0;

  constructor(address, onChange) {
    this.#address = address;
    this.#onChange = onChange;
    this.#heard = new Map([[address, 0]]);
  }

  get addresses() {
    return [...this.#heard.keys()];
  }

  async start(presence) {
    await presence.subscribe(TOPIC, (address) => this.#hear(address));
    await presence.publish(TOPIC, this.#address);
    void this.#announce(presence);
  }

  async #announce(presence) {
    for (;;) {
      await sleep(1000, null, { ref: false });
      await presence.publish(TOPIC, this.#address);
    }
  }

  #hear(address) {
    const before = String(this.addresses);
    if (address === this.#address) this.#round++;
    this.#heard.set(address, this.#round);
    for (const [peer, round] of this.#heard) if (this.#round - round > SILENT_ROUNDS) this.#heard.delete(peer);
    if (String(this.addresses) !== before) this.#onChange();
  }
}
