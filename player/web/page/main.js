// Loads the game, and runs its frames.

import { element, hideCover, showCover, showProgress } from "./cover.js";
import { Host } from "./host.js";
import { Input } from "./input.js";
import init, { Player } from "./player.js";
import { Sound } from "./sound.js";
import initUnpacker, { unpack } from "./unpacker.js";

const NO_WEBGL =
  "This game needs WebGL 2, which this browser does not have or has switched off. " +
  "Try another browser, or switch on hardware acceleration in its settings.";

let loaded = 0;

/** @param {string} file */
async function download(file) {
  const { bytes } = document.body.dataset;
  const response = await fetch(new URL(file, import.meta.url).href);
  if (!response.ok || !response.body) throw new Error(`${file} could not be loaded (status ${response.status})`);
  const counter = new TransformStream({
    /** @param {Uint8Array} piece */
    transform(piece, next) {
      loaded += piece.length;
      showProgress(loaded / Number(bytes));
      next.enqueue(piece);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

async function loadPlayer() {
  const unpacker = await WebAssembly.compile(await download("player.wasm"));
  await initUnpacker({ module_or_path: unpacker });
  const code = unpack(new Uint8Array(WebAssembly.Module.customSections(unpacker, "player")[0]));
  if (!code) throw new Error("player.wasm is damaged");
  await init({ module_or_path: code });
}

/** @param {unknown} error */
function describe(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {Player} player
 * @param {Host} host
 * @param {WebGL2RenderingContext} gl
 */
function play(player, host, gl) {
  const [canvas, sound, input] = [element("canvas"), new Sound(), new Input(player, host)];
  let last = performance.now();
  let hasCrashed = false;

  /** @param {() => void} begin */
  function start(begin) {
    host.forgetRecording();
    try {
      begin();
      input.greet();
      hideCover();
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) crash(error);
      else showCover(`Sorry, ${describe(error)}.`, { again });
    }
  }

  function again() {
    start(() => player.start(Math.random() * 2 ** 32));
  }

  /** @param {unknown} error */
  function crash(error) {
    hasCrashed = true;
    input.stop();
    showCover(`The game has crashed: ${describe(error)}`, { recording: host.recording() });
  }

  /** @param {number} elapsed */
  function advance(elapsed) {
    if (hasCrashed || gl.isContextLost()) return;
    const [width, height] = [innerWidth, innerHeight].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    try {
      input.poll();
      const density = gl.drawingBufferWidth / Math.max(1, innerWidth);
      const hasFocus = document.hasFocus() && !document.hidden;
      const ending = player.frame(elapsed, gl.drawingBufferWidth, gl.drawingBufferHeight, density, hasFocus);
      sound.feed(player);
      if (ending !== undefined) showCover(ending, { again });
    } catch (error) {
      crash(error);
    }
  }

  /** @param {number} now */
  function frame(now) {
    advance(now - last);
    last = now;
    requestAnimationFrame(frame);
  }

  // A hidden page gets no frames, and may never come back. This one stores what is due.
  document.addEventListener("visibilitychange", () => advance(0));
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => player.restoreGraphics(gl));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    event.preventDefault();
    const file = event.dataTransfer?.files[0];
    if (!file?.name.toLowerCase().endsWith(".recording") || hasCrashed) return;
    const bytes = new Uint8Array(await file.arrayBuffer());
    start(() => player.replay(bytes));
  });
  again();
  requestAnimationFrame(frame);
}

async function load() {
  const gl = element("canvas").getContext("webgl2", { alpha: false, antialias: false, depth: false });
  if (!gl) return showCover(NO_WEBGL);
  const [pack] = await Promise.all([download("game.pack"), loadPlayer()]);
  const host = new Host();
  const player = new Player(pack, gl, host);
  await host.serve(player);
  play(player, host, gl);
}

load().catch((error) => showCover(`The game cannot start: ${describe(error)}`));
