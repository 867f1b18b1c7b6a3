// For kinds whose answers are buttons: keys, a guard against double taps, and undo.

import { dialogIsOpen, DOUBLE_TAP_MS, show, stayOn } from "./screens.js";

/** Has each button pressed by the keys in its aria-keyshortcuts. */
export function answerByKeys() {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || dialogIsOpen()) return;
    // Digits go by position, so that they work with any keyboard layout.
    const key = (/^(?:Digit|Numpad)(\d)/.exec(event.code)?.[1] ?? event.key).toLowerCase();
    const button = [...document.querySelectorAll("main button[aria-keyshortcuts]:enabled")]
      .find((one) => one.getAttribute("aria-keyshortcuts").toLowerCase().split(" ").includes(key));
    // A held key must not answer again, nor a held Enter on a button.
    if (button || (event.repeat && event.key === "Enter")) event.preventDefault();
    if (button && !event.repeat) button.click();
  });
  document.addEventListener("click", (event) => {
    if (event.target.closest("[aria-disabled=true]")) event.stopPropagation();
  }, { capture: true });
}

/** Dims the buttons that the second half of a double tap could hit. `answerByKeys` ignores it. */
export function guard(buttons) {
  for (const button of buttons) {
    button.ariaDisabled = "true";
    const dimming = button.animate({ filter: ["brightness(0.8)", "none"] }, DOUBLE_TAP_MS);
    dimming.onfinish = () => button.ariaDisabled = null;
  }
}

/** Stays on the screen of a kind's trials. On arriving, its `answers` are guarded. */
export function trialScreen(name, answers) {
  const arriving = document.body.dataset.screen !== name;
  const screen = stayOn(name);
  if (arriving) guard(screen.root.querySelectorAll(answers));
  return screen;
}

export function offerUndo(screen, possible) {
  const button = screen.find("[value=undo]");
  if (!possible && document.activeElement === button) screen.focus();
  button.disabled = !possible;
}

/** Shows a screen after the last trial, and gives whether they take the last answer back. */
export async function wantsUndo(name, possible = true) {
  const screen = show(name, { undo: possible });
  guard(screen.root.querySelectorAll("button"));
  return await screen.choice() === "undo";
}
