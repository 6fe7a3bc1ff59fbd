// What the page does for a game: it keeps the saves and the recording, and takes the whole display.

/** @typedef {import("./player.js").Player} Player */

const STORE = "files";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Host {
  /** @type {IDBDatabase | undefined} */
  #database;
  #tellFailure = () => {};
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #recorded = [];
  #crashEnd = new Uint8Array();
  #wantsFullscreen = false;

  /**
   * Gives a game its saves. Where the browser keeps none, it plays all the same, and hears that its saves fail.
   * @param {Player} player
   */
  async serve(player) {
    this.#tellFailure = () => player.saveFailed();
    this.#wantsFullscreen = player.beginsFullscreen;
    // A browser gives the whole display only right after a click or a key, so a wish may have to wait for one.
    for (const type of ["keydown", "pointerup"]) addEventListener(type, () => this.#askForFullscreen());
    try {
      const request = indexedDB.open(`spindle/${player.saveFolder}`, 1);
      request.onupgradeneeded = () => request.result.createObjectStore(STORE);
      const database = await outcome(request);
      const files = database.transaction(STORE).objectStore(STORE);
      const [names, contents] = await Promise.all([outcome(files.getAllKeys()), outcome(files.getAll())]);
      names.forEach((name, index) => player.addSave(String(name), contents[index]));
      this.#database = database;
    } catch (error) {
      console.warn(`warning: this browser keeps no saved games: ${error}`);
    }
  }

  /**
   * @param {string} name
   * @param {Uint8Array} [content] Without it, the file is deleted.
   */
  store(name, content) {
    this.#write(name, content).catch((error) => {
      console.warn(`warning: cannot store ${name}: ${error}`);
      this.#tellFailure();
    });
  }

  /**
   * @param {string} name
   * @param {Uint8Array} [content]
   */
  async #write(name, content) {
    if (!this.#database) throw new Error("there is no storage");
    const transaction = this.#database.transaction(STORE, "readwrite");
    if (content) transaction.objectStore(STORE).put(content, name);
    else transaction.objectStore(STORE).delete(name);
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes The next part of the recording. */
  record(bytes) {
    this.#recorded.push(bytes);
    this.#crashEnd = new Uint8Array();
  }

  /** @param {Uint8Array<ArrayBuffer>} end What ends the recording if the game crashes before it says more. */
  foreseeCrash(end) {
    this.#crashEnd = end;
  }

  forgetRecording() {
    this.#recorded = [];
  }

  recording() {
    return this.#recorded.length ? new Blob([...this.#recorded, this.#crashEnd]) : undefined;
  }

  /** @param {boolean} enabled */
  setFullscreen(enabled) {
    this.#wantsFullscreen = enabled;
    if (!enabled && document.fullscreenElement) document.exitFullscreen().catch(() => {});
    this.#askForFullscreen();
  }

  #askForFullscreen() {
    if (!this.#wantsFullscreen || !document.fullscreenEnabled) return;
    document.documentElement.requestFullscreen().then(
      () => (this.#wantsFullscreen = false),
      () => {},
    );
  }
}
