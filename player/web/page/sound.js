// Plays the game's mixer, a piece after another. When the page gets no frames, the sound stops with the game.

/** How many seconds of sound are kept ready. Less would crackle after a slow frame, and more would lag. */
const LEAD = 0.08;

export class Sound {
  /** @type {AudioContext | undefined} */
  #context;
  /** The sample at which the next piece begins. */
  #next = 0;

  constructor() {
    // A browser allows sound only once the player has done something.
    for (const type of ["keydown", "pointerdown", "pointerup"]) {
      addEventListener(type, () => (this.#context ??= new AudioContext()).resume().catch(() => {}));
    }
  }

  /** @param {import("./player.js").Player} player */
  feed(player) {
    const context = this.#context;
    if (context?.state !== "running") return;
    const { sampleRate, currentTime } = context;
    const now = Math.ceil(currentTime * sampleRate);
    const lead = Math.ceil(LEAD * sampleRate);
    if (this.#next < now) this.#next = now + (lead >> 2);
    const length = now + lead - this.#next;
    if (length <= 0) return;
    const samples = player.mix(length, sampleRate);
    const buffer = new AudioBuffer({ length, numberOfChannels: 2, sampleRate });
    for (const side of [0, 1]) buffer.getChannelData(side).set(samples.subarray(side * length, (side + 1) * length));
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#next / sampleRate);
    this.#next += length;
  }
}
