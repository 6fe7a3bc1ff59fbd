// Passes the keyboard, the pointers and the gamepads on to the game.

import { element, isCovered } from "./cover.js";

/** The bit of `buttons` for each `button` of a pointer. */
const BUTTON_BITS = [1, 4, 2, 8, 16];
/** How much of a wheel's `deltaY` is a notch, by its `deltaMode`: in pixels, lines and pages. */
const NOTCH = [100, 3, 1];
const BROWSER_KEYS = ["F5", "F11", "F12"];

export class Input {
  #player;
  #listening = new AbortController();
  #buttons = 0;
  #wasPadPressed = true;

  /**
   * @param {import("./player.js").Player} player
   * @param {import("./host.js").Host} host
   */
  constructor(player, host) {
    this.#player = player;
    const [canvas, field] = [element("canvas"), element("input")];
    const options = { signal: this.#listening.signal, passive: false };

    /** @param {KeyboardEvent} event */
    const press = (event) => {
      if (event.code === "Enter" && event.altKey) {
        if (!event.repeat) host.setFullscreen(!document.fullscreenElement);
        return event.preventDefault();
      }
      if (isCovered() || event.isComposing) return;
      const isTyped = !field.hidden && event.code !== "Tab";
      if (!isTyped && !event.ctrlKey && !event.metaKey && !BROWSER_KEYS.includes(event.code)) event.preventDefault();
      if (!event.repeat) player.key(event.code, true);
    };
    addEventListener("keydown", press, options);
    addEventListener("keyup", (event) => player.key(event.code, false), options);

    const write = () => {
      player.write(field.value);
      field.value = "";
    };
    field.addEventListener("input", (event) => (event instanceof InputEvent && event.isComposing) || write(), options);
    field.addEventListener("compositionend", write, options);

    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      canvas.addEventListener(type, (event) => this.#point(event), options);
    }
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || player.loseMouse(), options);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), options);
    /** @param {WheelEvent} event */
    const turn = (event) => {
      event.preventDefault();
      player.turnWheel(-event.deltaY / (NOTCH[event.deltaMode] ?? 1));
    };
    canvas.addEventListener("wheel", turn, options);
    const releaseAll = () => {
      this.#buttons = 0;
      player.releaseAll();
    };
    addEventListener("blur", releaseAll, options);
  }

  /** @param {PointerEvent} event */
  #point({ type, pointerType, pointerId, clientX, clientY, buttons }) {
    if (type === "pointerdown") element("canvas").setPointerCapture(pointerId);
    if (pointerType === "touch") {
      return this.#player.touch(pointerId, clientX, clientY, type === "pointerdown" || type === "pointermove");
    }
    this.#player.moveMouse(clientX, clientY);
    // While one button is held, the others come as moves.
    BUTTON_BITS.forEach((bit, button) => {
      if ((buttons ^ this.#buttons) & bit) this.#player.pressMouse(button, Boolean(buttons & bit));
    });
    this.#buttons = buttons;
  }

  /** Tells a new run of the keyboard's layout, where the browser gives that away. */
  greet() {
    /** @type {Navigator & { keyboard?: { getLayoutMap(): Promise<Map<string, string>> } }} */
    const { keyboard } = navigator;
    keyboard?.getLayoutMap().then(
      (layout) => layout.forEach((text, code) => this.#player.keyCap(code, text)),
      () => {},
    );
  }

  /** To be called before each frame. */
  poll() {
    this.#pollGamepads();
    const [field, area] = [element("input"), isCovered() ? undefined : this.#player.typingArea];
    field.hidden = !area;
    if (!area) return;
    const [left, top, width, height] = Array.from(area, (it) => `${it}px`);
    Object.assign(field.style, { left, top, width, height });
    if (document.hasFocus()) field.focus({ preventScroll: true });
  }

  #pollGamepads() {
    /** @type {(Gamepad | null)[]} */
    let gamepads = [];
    try {
      gamepads = navigator.getGamepads();
    } catch {
      // A page that is not secure has none, nor has one in a frame that is not allowed them.
    }
    for (let index = 0; index < Math.max(4, gamepads.length); index++) {
      const { buttons = [], axes = [] } = gamepads[index] ?? {};
      const values = Float32Array.from(buttons, (button) => button.value);
      this.#player.gamepad(index, values, Float32Array.from(axes));
    }
    const isPressed = gamepads.some((gamepad) => gamepad?.buttons[0]?.pressed);
    if (isPressed && !this.#wasPadPressed && isCovered()) element("button").click();
    this.#wasPadPressed = isPressed;
  }

  stop() {
    this.#listening.abort();
  }
}
