// What lies over the game while it loads, when it is over, and when it cannot go on.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag) {
  const found = document.querySelector(tag);
  if (!found) throw new Error(`the page has no <${tag}>`);
  return found;
}

/** @param {number} share From 0 to 1. */
export function showProgress(share) {
  element("progress").value = share;
}

/**
 * @param {string} text
 * @param {{ again?: () => void, recording?: Blob }} offers
 */
export function showCover(text, { again, recording } = {}) {
  element("progress").hidden = true;
  element("p").textContent = text;
  element("button").hidden = !again;
  element("a").hidden = !recording;
  if (recording) element("a").href = URL.createObjectURL(recording);
  element("main").onclick = again ?? null;
  element("main").hidden = false;
  element("button").focus();
}

export function hideCover() {
  element("main").hidden = true;
}

export function isCovered() {
  return !element("main").hidden;
}
