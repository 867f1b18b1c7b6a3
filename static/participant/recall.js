// Free recall: words typed until the clock runs out, or until Next is pressed.

import { network } from "./outbox.js";
import {
  announceItem,
  dialogIsOpen,
  fill,
  fillItem,
  isComposing,
  isPasting,
  phrase,
  show,
  stayOn,
} from "./screens.js";
import { asleep, now, study } from "./session.js";
import { run } from "./study.js";

const GAP_MS = 1000; // between two words, counted from the last thing typed
const IDLE_TRIALS = 3; // with no sign of anybody, after which the study waits
const CHECK_MS = 3000; // the longest wait to hear what another device has shown
const MAX_WORDS = study.options.responses ?? 200;
const TIMED = Boolean(study.options.seconds);
// As wordjury.words.split_responses: a phrase stays whole, but in Japanese a space separates.
const SEPARATOR = /^ja([-_]|$)/i.test(study.language) ? /[,;、，；､،؛\s]/ : /[,;、，；､،؛\n\r\t]/;
// A recruiter's link resumes on any device.
const ON_ANY_DEVICE = ["prolific", "sona"].includes(study.recruitment);

let pauseWanted = false;
let idleTrials = 0;

/** 0 with no clock. */
const limitOf = (session) =>
  TIMED ? Math.round(study.options.seconds * session.reply.time_factor * 1000) : 0;

/** The words of one trial, and the box that they are typed in. */
class Sheet {
  words = [];
  #pasted = false;

  constructor(screen, limit, changed) {
    this.box = screen.find("input");
    this.list = screen.find(".words");
    this.limit = limit || Infinity;
    this.changed = changed;
    this.start = now();
  }

  get elapsed() {
    return Math.min(Math.round(now() - this.start), this.limit);
  }

  get left() {
    return this.limit - this.elapsed;
  }

  get full() {
    return this.words.length >= MAX_WORDS;
  }

  /** Every word so far, with what is still in the box. Only a clock leaves that unfinished. */
  get all() {
    return [...this.words, ...this.#read(TIMED)].slice(0, MAX_WORDS);
  }

  #read(stillTyping) {
    const parts = this.box.value.split(SEPARATOR);
    return parts.map((part, index) => ({
      text: part.trim().slice(0, this.box.maxLength),
      time_ms: this.elapsed,
      unfinished: stillTyping && index === parts.length - 1,
      pasted: this.#pasted,
    })).filter(({ text }) => text);
  }

  /** Moves words from the box to the list, all of them or only those before a separator. */
  add(stillTyping = false) {
    const read = this.#read(stillTyping);
    this.list.append(...this.#keep(read.filter(({ unfinished }) => !unfinished)));
    const rest = this.box.value.split(SEPARATOR).pop().trimStart();
    this.box.value = stillTyping && !this.full ? rest : "";
    this.#pasted &&= Boolean(this.box.value);
    this.changed();
  }

  /** Takes as many as there is room for, and gives their entries for the list. */
  #keep(words) {
    const kept = words.slice(0, MAX_WORDS - this.words.length);
    this.words.push(...kept);
    const entry = () => document.createElement("li");
    return kept.map(({ text }) => Object.assign(entry(), { dir: "auto", textContent: text }));
  }

  /** Goes on from a draft. Its `typing` is what was in the box. */
  restore({ listed, typing, fields }) {
    this.list.append(...this.#keep(fields.words.slice(0, listed)));
    this.box.value = typing;
    this.start -= fields.time_ms;
  }

  typed(event) {
    this.#pasted = Boolean(this.box.value) && (this.#pasted || isPasting(event.inputType));
    // Changing the box would break off a composition.
    if (!event.isComposing && this.full) this.box.value = "";
    if (!event.isComposing && SEPARATOR.test(this.box.value)) this.add(true);
    else this.changed();
  }

  /** By hand, because a one-line box would run pasted lines together. */
  paste(event) {
    event.preventDefault();
    const text = event.clipboardData.getData("text").replace(/[\r\n]+/g, ",");
    this.box.setRangeText(text, this.box.selectionStart, this.box.selectionEnd, "end");
    this.typed({ inputType: "insertFromPaste" });
  }
}

function wire(screen) {
  screen.root.onsubmit = (event) => event.preventDefault();
  // Pressing a button leaves the focus in the box, and so a phone's keyboard open.
  screen.root.onmousedown = (event) => event.target.matches("input") || event.preventDefault();
  screen.find("input").onkeydown = (event) => {
    if (event.key === "Enter" && isComposing(event)) event.preventDefault();
  };
  const pause = screen.find("[data-pause]");
  if (!pause) return;
  pause.onclick = () => {
    pause.setAttribute("aria-pressed", pauseWanted = !pauseWanted);
    screen.focus();
  };
}

/** Shows nothing until the typing has stopped, so that no word spills into the next trial. */
function gap(screen, ready) {
  const box = screen.find("input");
  fillItem(screen.root, { word1: "", seconds: "", room: "" });
  screen.find(".words").replaceChildren();
  screen.root.classList.add("between");
  box.value = "";
  return new Promise((resolve) => {
    const end = () => ready.then(() => screen.signal.aborted || resolve());
    let timer = screen.after(GAP_MS, end);
    box.oninput = () => {
      clearTimeout(timer);
      timer = screen.after(GAP_MS, end);
    };
  });
}

/** Asks the server whether another device has shown the next word. Offline, it cannot be known. */
async function checkOtherDevices(session, screen) {
  if (!TIMED || !ON_ANY_DEVICE || network.failing) return;
  screen.root.ariaBusy = "true";
  const waiting = new AbortController();
  await new Promise((resolve) => {
    session.refresh().then(resolve);
    network.addEventListener("change", () => network.failing && resolve(), waiting);
    screen.after(CHECK_MS, resolve);
  });
  waiting.abort();
  screen.root.ariaBusy = null;
}

function mustWait() {
  if (!TIMED) return false;
  return pauseWanted || idleTrials >= IDLE_TRIALS || document.hidden || dialogIsOpen();
}

async function waitForParticipant(session) {
  await show("recall-waits").choice();
  if (pauseWanted) session.takeAway(); // a pause that they asked for is a break
  pauseWanted = false;
  idleTrials = 0;
  session.refresh();
}

/** Runs the countdown, and calls `expire` at the deadline. Returns what stops it. */
function countDown(screen, sheet, expire) {
  const bar = screen.find(".clock i").animate({ transform: ["scaleX(1)", "scaleX(0)"] }, sheet.limit);
  let timer;
  const tick = () => {
    const { left } = sheet;
    if (!left) return expire();
    bar.currentTime = sheet.elapsed; // it stands still while a phone is locked
    fill(screen.root, { seconds: Math.ceil(left / 1000) });
    timer = screen.after(left % 1000 || 1000, tick);
  };
  tick();
  return () => {
    clearTimeout(timer);
    bar.cancel();
  };
}

/** Notes anything that takes the participant from the word. Returns whether something has. */
function watchForInterruption(signal) {
  const slept = asleep();
  let away = false;
  const check = () => away ||= document.hidden || dialogIsOpen() || asleep() > slept;
  const dialogs = new MutationObserver(check);
  dialogs.observe(document.querySelector("dialog"), { attributeFilter: ["open"] });
  signal.addEventListener("abort", () => dialogs.disconnect());
  document.addEventListener("visibilitychange", check, { signal });
  return check;
}

/** How many of a set number of responses have been given. */
function showRoom(screen, sheet) {
  if (!study.options.responses) return;
  const room = phrase(sheet.full ? "full" : "room", { count: sheet.words.length, most: MAX_WORDS });
  if (screen.find(".room").textContent !== room) fill(screen.root, { room });
}

async function play(session, screen, trial) {
  const limit_ms = limitOf(session);
  const fields = () => ({ words: sheet.all, time_ms: sheet.elapsed, limit_ms });
  const save = () => {
    session.draft({ trial, fields: fields(), listed: sheet.words.length, typing: box.value });
    showRoom(screen, sheet);
  };
  const box = screen.find("input");
  box.value = "";
  const sheet = new Sheet(screen, limit_ms, save);
  const { draft } = session.kept;
  if (draft?.trial.id === trial.id) sheet.restore(draft);
  // Kept before the word is seen, so that no reload can give a second try against the clock.
  save();
  if (TIMED) session.send({ trial: trial.id, shown: true });
  screen.root.classList.remove("between");
  fillItem(screen.root, trial);
  announceItem(trial);
  screen.focus();
  if (TIMED) sheet.start = now();

  const listening = new AbortController();
  const on = (target, type, listener) => target?.addEventListener(type, listener, listening);
  const wasInterrupted = watchForInterruption(listening.signal);
  let stop;
  const dont_know = await new Promise((resolve) => {
    // After a phone wakes, a key can come before the timer that ends the trial.
    on(box, "beforeinput", () => sheet.left || resolve(false));
    on(box, "input", (event) => sheet.typed(event));
    on(box, "compositionend", (event) => sheet.typed(event));
    on(box, "paste", (event) => sheet.paste(event));
    const next = screen.find("[data-next]");
    on(screen.root, "submit", () => {
      // Enter in the empty box goes on, once there is an answer.
      if (next && sheet.words.length && !box.value.trim()) return resolve(false);
      sheet.add();
      screen.focus();
    });
    on(next, "click", () => {
      sheet.add();
      resolve(false);
    });
    on(screen.find("[data-unknown]"), "click", () => resolve(true));
    if (TIMED) stop = countDown(screen, sheet, () => resolve(false));
  });
  listening.abort();
  stop?.();
  const answer = { ...fields(), dont_know, interrupted: TIMED && wasInterrupted() };
  idleTrials = dont_know || answer.words.length ? 0 : idleTrials + 1;
  // A list takes long enough that each should begin when they are ready.
  if (study.kind === "fluency") pauseWanted = true;
  session.answer(trial, answer);
  session.keep({ draft: null });
}

async function ask(session) {
  // On another device or before a reload: its time is spent.
  if (session.trial.shown) return interrupt(session, session.trial);
  const screen = stayOn("recall");
  wire(screen);
  await gap(screen, checkOtherDevices(session, screen));
  if (session.trial.shown) interrupt(session, session.trial);
  else if (mustWait()) await waitForParticipant(session);
  else await play(session, screen, session.trial);
}

function interrupt(session, trial, fields = { words: [], time_ms: 0, limit_ms: limitOf(session) }) {
  session.answer(trial, { ...fields, interrupted: true });
}

function salvage(session) {
  const { draft } = session.kept;
  if (!draft) return;
  // The server may have taken the trial back meanwhile, and still accepts an answer to it.
  if (session.trials.some(({ id }) => id === draft.trial.id)) {
    interrupt(session, draft.trial, draft.fields);
  } else {
    const { id, revision } = draft.trial;
    session.send({ trial: id, revision, away_ms: 0, ...draft.fields, interrupted: true });
  }
  session.keep({ draft: null });
}

async function resume(session) {
  // With no clock, they go on with the word where they left it.
  if (TIMED || session.kept.draft?.trial.id !== session.trial?.id) salvage(session);
  pauseWanted = false;
  idleTrials = 0;
  if (TIMED && session.kept.instructed && session.trial) await waitForParticipant(session);
}

function values(session) {
  const seconds = (limitOf(session) / 1000).toLocaleString(document.documentElement.lang);
  return { time: phrase("seconds", { seconds }) };
}

run({ ask, resume, salvage, values });
