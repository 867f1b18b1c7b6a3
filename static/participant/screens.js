// Showing one screen at a time. Each is a <template>, translated by the server.

export const DOUBLE_TAP_MS = 350;

const main = document.querySelector("main");
let current = null;

// Imported, not cloned: in a clone Chromium leaves dir="auto" stale when the text changes.
export const template = (name) => document.importNode(document.getElementById(name).content, true);

export function phrase(name, values = {}) {
  const { content } = document.getElementById("phrases");
  const text = content.querySelector(`[data-name="${name}"]`).textContent;
  return text.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

export function fill(root, values) {
  for (const slot of root.querySelectorAll("[data-slot]")) {
    if (slot.dataset.slot in values) slot.textContent = values[slot.dataset.slot];
  }
  return root;
}

/** Shows a trial's words, and its contexts with the **marked** words in bold. */
export function fillItem(root, trial) {
  fill(root, trial);
  for (const slot of root.querySelectorAll(".context")) {
    const parts = trial[slot.dataset.slot]?.split("**") ?? [];
    const bold = (text) => Object.assign(document.createElement("b"), { textContent: text });
    slot.replaceChildren(...parts.map((text, place) => (place % 2 ? bold(text) : text)));
  }
  return root;
}

export function announceItem({ word1, context1, word2, context2, context }) {
  const parts = [word1, context1, word2, context2, context].filter(Boolean);
  announce(parts.join(", ").replaceAll("**", ""));
}

export function prune(root, conditions) {
  for (const part of root.querySelectorAll("[data-if]")) {
    if (!conditions[part.dataset.if]) part.remove();
  }
}

/** Tells screen readers of a change that moves no focus. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

export const dialogIsOpen = () => Boolean(document.querySelector("dialog[open]"));

/** Safari ends a composition first, and marks the Enter that confirmed it with 229. */
export const isComposing = (keydown) => keydown.isComposing || keydown.keyCode === 229;

/** An input method or dictation is typing. Safari calls the former insertFromComposition. */
export const isPasting = (inputType) => /^insertFrom(Paste|Drop|Yank)/.test(inputType);

/** Whatever waits on a screen is dropped once another replaces it. */
class Screen {
  #life = new AbortController();

  constructor(name) {
    this.name = name;
    this.root = template(name).firstElementChild;
    this.signal = this.#life.signal;
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  on(target, type, listener) {
    target.addEventListener(type, listener, { signal: this.signal });
  }

  after(milliseconds, action) {
    return setTimeout(() => this.signal.aborted || action(), milliseconds);
  }

  /** The value of the next button pressed, among those that have one. */
  choice() {
    return new Promise((resolve) => {
      this.root.onclick = ({ target }) => {
        const button = target.closest("button[value]");
        if (button) resolve(button.value);
      };
    });
  }

  submitted(accept = () => true) {
    return new Promise((resolve) => {
      this.root.onsubmit = (event) => {
        event.preventDefault();
        if (accept()) resolve();
      };
    });
  }

  focus() {
    const target = this.find("[data-focus]") ?? this.find("h1");
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }

  close() {
    this.#life.abort();
  }
}

/** `values` fill the slots and decide the data-if parts. */
export function show(name, values = {}) {
  current?.close();
  current = new Screen(name);
  prune(current.root, values);
  main.replaceChildren(fill(current.root, values));
  document.body.dataset.screen = name;
  announce("");
  scrollTo(0, 0);
  current.focus();
  return current;
}

/** Like `show`, but leaves the screen as it is from trial to trial, and a phone's keyboard open. */
export const stayOn = (name) => current?.name === name ? current : show(name);

export function setError(field, message) {
  field.querySelector(".error").textContent = message;
  for (const input of field.querySelectorAll("input:not([type=radio])")) {
    input.setAttribute("aria-invalid", Boolean(message));
  }
}

export async function tellOfBackups(screen) {
  const reply = await fetch("/api/p/withdraw").then((got) => got.json()).catch(() => ({}));
  if (!reply.backups) return;
  const { lang } = document.documentElement;
  const date = new Date(reply.gone_at).toLocaleDateString(lang, { dateStyle: "long" });
  screen.find("[data-backups]").textContent = phrase(`backups-${reply.backups}`, { date });
}

// For kinds whose answers are buttons.

export function answerByKeys() {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || dialogIsOpen()) return;
    // Digits go by position, so that they work with any keyboard layout.
    const key = (/^(?:Digit|Numpad)(\d)/.exec(event.code)?.[1] ?? event.key).toLowerCase();
    const button = [...main.querySelectorAll("button[aria-keyshortcuts]:enabled")]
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

export async function wantsUndo(name, possible = true) {
  const screen = show(name, { undo: possible });
  guard(screen.root.querySelectorAll("button"));
  return await screen.choice() === "undo";
}
