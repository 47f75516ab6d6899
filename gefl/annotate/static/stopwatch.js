// The time for which one item has been in view. It survives a reload of the tab.

export class Stopwatch {
  #since = null;

  constructor(itemKey) {
    this.key = itemKey;
  }

  get isRunning() {
    return this.#since !== null;
  }

  get seconds() {
    const running = this.isRunning ? (performance.now() - this.#since) / 1000 : 0;
    return Number(sessionStorage.getItem(this.key)) + running;
  }

  start() {
    this.#since ??= performance.now();
  }

  stop() {
    sessionStorage.setItem(this.key, this.seconds);
    this.#since = null;
  }
}
