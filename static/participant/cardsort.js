// Card sorting: read the cards, order them, rate them. Each rating is sent as a draft when it is
// made, and counts once the whole deck is sent.

import { announce, fillItem, isComposing, phrase, setError, show, template } from "./screens.js";
import { now, study } from "./session.js";
import { run } from "./study.js";

const TOP = 4;
// The highest revision. The deck outranks the drafts of every device with it.
const FINAL = 1000;
const DRAG_PX = 5; // a shorter move is a tap
const EDGE_PX = 90; // dragging this near the window's edge scrolls it

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** A rating as people type it: 3.5, 3,5, ３．５ or ٣٫٥. Null for anything else. */
function parseRating(text) {
  const plain = text.normalize("NFKC").trim().replace(/[,、。٫،]/, ".")
    .replace(/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt() % 16); // Arabic and Persian digits
  return /^(\d+\.?\d*|\.\d+)$/.test(plain) && plain <= TOP ? Number((+plain).toFixed(3)) : null;
}

const isRated = (card) => parseRating(card.text) !== null;

/** The cards in hand, in the order and with the ratings that were kept before a reload. */
function loadDeck(session) {
  const trials = session.trials.filter(({ practice }) => practice === session.trial.practice);
  const { draft } = session.kept;
  const waiting = new Map(trials.map((trial) => [trial.id, trial]));
  const kept = (draft?.cards ?? []).filter(({ trial }) => waiting.has(trial.id));
  for (const card of kept) {
    card.trial = waiting.get(card.trial.id); // another device may have used its revision
    waiting.delete(card.trial.id);
  }
  const fresh = [...waiting.values()].map((trial) => ({ trial, text: "", time_ms: 0, away_ms: 0 }));
  return { step: kept.length ? draft.step : "read", at: draft?.at, cards: [...kept, ...fresh] };
}

function addRows(screen, name, cards) {
  const list = screen.find(".cards");
  for (const card of cards) {
    const row = fillItem(template(name), card.trial).firstElementChild;
    list.append(Object.assign(row, { card }));
  }
  return list;
}

/** Notes the card that they work on, and after a reload goes back to it. */
function keepPlace(list, deck, save) {
  const row = [...list.children].find(({ card }) => card.trial.id === deck.at);
  row?.querySelector("button, input").focus({ preventScroll: true });
  row?.scrollIntoView({ block: "center" });
  const note = ({ target }) => {
    deck.at = target.closest("li")?.card.trial.id;
    save();
  };
  for (const type of ["focusin", "pointerup"]) list.addEventListener(type, note);
}

function read(deck) {
  const screen = show("read");
  addRows(screen, "read-card", deck.cards);
  return screen.choice();
}

/** A list whose rows move by drag, by two taps or by keys. */
class Ordering {
  held = null;

  constructor(screen, list, changed) {
    Object.assign(this, { screen, list, changed, bar: screen.find(".holding") });
    list.onclick = ({ target }) => this.#tap(target.closest("li"));
    list.onkeydown = (event) => this.#key(event);
    list.onpointerdown = (event) => this.#press(event);
    this.bar.onclick = ({ target }) => this.#command(target.closest("button")?.dataset.key);
    this.#makeTabStop(list.firstElementChild);
  }

  get rows() {
    return [...this.list.children];
  }

  #say(name, row) {
    const { rows } = this;
    const card = `${row.card.trial.word1}, ${row.card.trial.word2}`;
    announce(phrase(name, { card, position: rows.indexOf(row) + 1, count: rows.length }));
  }

  /** The list is one stop for the Tab key, so that 31 cards do not stand before the button. */
  #makeTabStop(row) {
    for (const other of this.rows) other.firstElementChild.tabIndex = other === row ? 0 : -1;
  }

  #focus(row) {
    this.#makeTabStop(row);
    row.firstElementChild.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }

  #hold(row) {
    this.held?.firstElementChild.setAttribute("aria-pressed", false);
    row?.firstElementChild.setAttribute("aria-pressed", true);
    this.held = row;
    this.bar.hidden = !row;
    if (!row) return;
    this.heldFrom = this.rows.indexOf(row);
    fillItem(this.bar, row.card.trial);
  }

  #move(row, index) {
    const { rows } = this;
    const from = rows.indexOf(row);
    const to = clamp(index, 0, rows.length - 1);
    // The others move round it, so that it keeps the focus and the pointer.
    if (to > from) row.before(...rows.slice(from + 1, to + 1));
    else row.after(...rows.slice(to, from));
    if (to !== from) this.changed(this.rows.map(({ card }) => card));
  }

  #drop(row, index = this.rows.indexOf(row)) {
    this.#move(row, index);
    this.#hold(null);
    this.#focus(row);
    this.#say("dropped", row);
  }

  #tap(row) {
    if (!row || this.dragged) return;
    if (this.held) return this.#drop(this.held, this.rows.indexOf(row));
    this.#hold(row);
    this.#focus(row);
    this.#say("picked", row);
  }

  #key(event) {
    this.dragged = false;
    if (this.#command(event.key, event.target.closest("li"))) event.preventDefault();
  }

  /** Moves the card that is held, or else the focus. Returns whether the key meant anything. */
  #command(key, focused) {
    const { rows, held } = this;
    if (held && (key === "Escape" || key === "Done")) {
      this.#drop(held, key === "Escape" ? this.heldFrom : undefined);
      return true;
    }
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -5, PageDown: 5 };
    const step = { ...steps, Home: -rows.length, End: rows.length }[key];
    if (!step) return false;
    const index = clamp(rows.indexOf(held ?? focused) + step, 0, rows.length - 1);
    if (held) {
      this.#move(held, index);
      this.#say("moved", held);
    }
    this.#focus(held ?? rows[index]);
    return true;
  }

  #press(event) {
    this.dragged = false;
    const row = event.target.closest("li");
    // A finger drags by the grip; anywhere else it scrolls.
    const grabs = event.pointerType === "mouse" || event.target.closest(".grip");
    if (row && grabs && event.isPrimary && event.button === 0) this.#drag(row, event.clientY);
  }

  #drag(row, startY) {
    const drag = new AbortController();
    const grabbedAt = startY - row.getBoundingClientRect().top;
    let y = startY;
    const follow = () => {
      if (drag.signal.aborted || this.screen.signal.aborted) return;
      // Only towards the edge that the finger is heading for, or a card near one would run off.
      const over = y < startY ? Math.min(y - EDGE_PX, 0) : Math.max(y - innerHeight + EDGE_PX, 0);
      scrollBy(0, over / 6);
      const top = this.list.getBoundingClientRect().top;
      const above = (other) => other !== row && top + other.offsetTop + other.offsetHeight / 2 < y;
      this.#move(row, this.rows.filter(above).length);
      const lowest = this.list.offsetHeight - row.offsetHeight;
      row.style.translate = `0 ${clamp(y - grabbedAt - top, 0, lowest) - row.offsetTop}px`;
    };
    const animate = () => {
      follow();
      if (!drag.signal.aborted) requestAnimationFrame(animate);
    };
    addEventListener("pointermove", (event) => {
      if (!event.isPrimary) return;
      y = event.clientY;
      if (this.dragged || Math.abs(y - startY) < DRAG_PX) return;
      this.dragged = true;
      this.#hold(null);
      row.classList.add("dragged");
      animate();
    }, drag);
    const release = () => {
      if (this.dragged) follow();
      drag.abort();
      row.classList.remove("dragged");
      row.style.translate = "";
      if (this.dragged) this.#drop(row);
    };
    addEventListener("pointerup", release, drag);
    addEventListener("pointercancel", release, drag);
  }
}

function order(deck, save) {
  const screen = show("order");
  const list = addRows(screen, "order-card", deck.cards);
  new Ordering(screen, list, (cards) => {
    deck.cards = cards;
    save();
  });
  keepPlace(list, deck, save);
  return screen.choice();
}

/** Points out each rating that is higher than the nearest one above it. */
function drawRatings(rows) {
  let above = null;
  for (const row of rows) {
    const rating = parseRating(row.card.text);
    const contradicts = rating !== null && above !== null && rating > above;
    const note = contradicts ? phrase("contradicts") : "";
    if (row.note.textContent !== note) row.note.textContent = note;
    row.classList.toggle("rated", rating !== null);
    row.style.setProperty("--rating", (rating ?? 0) / TOP);
    above = rating ?? above;
  }
}

function checkRating(row) {
  const valid = isRated(row.card);
  setError(row, valid ? "" : phrase("bad-rating"));
  return valid;
}

/** A scale to tap or slide along. A range input would not do: it always has a value. */
function wireScale(scale, choose, release) {
  const point = ({ clientX }) => {
    const { left, width } = scale.firstElementChild.getBoundingClientRect();
    const rating = clamp((clientX - left) / width, 0, 1) * TOP;
    const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1, numberingSystem: "latn" };
    choose(rating.toLocaleString(document.documentElement.lang, digits));
  };
  let from = null;
  scale.onclick = (event) => {
    point(event);
    release();
  };
  scale.onpointerdown = (event) => {
    from = event;
    scale.setPointerCapture(event.pointerId);
  };
  scale.onlostpointercapture = () => {
    from = null;
    release();
  };
  scale.onpointermove = (event) => {
    if (!from) return;
    // A finger that sets out up or down is scrolling.
    const across = Math.abs(event.clientX - from.clientX);
    from.sliding ||= across > Math.max(DRAG_PX, Math.abs(event.clientY - from.clientY));
    if (from.sliding) point(event);
  };
}

function wireRating(row, changed, send) {
  const box = row.querySelector("input");
  const id = `card-${row.card.trial.id}`;
  row.querySelector("label").htmlFor = box.id = id;
  box.setAttribute("aria-describedby", row.querySelector(".remarks").id = `${id}-remarks`);
  row.note = row.querySelector(".note");
  box.value = row.card.text;
  const write = (text) => {
    row.card.text = text;
    if (isRated(row.card)) setError(row, "");
    changed(row.card);
  };
  box.oninput = () => {
    write(box.value);
    send();
  };
  box.onchange = () => {
    if (box.value) checkRating(row);
    announce(row.querySelector(".remarks").textContent);
  };
  box.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (isComposing(event) || event.repeat) return;
    // After the last card, not to the button: a second Enter would send the deck for good.
    const next = row.nextElementSibling?.querySelector("input");
    (next ?? box.form.querySelector(".actions")).focus();
  };
  wireScale(row.querySelector(".scale"), (text) => write(box.value = text), send);
}

function rate(deck, save, session) {
  const screen = show("rate");
  const list = addRows(screen, "rate-card", deck.cards);
  const rows = [...list.children];
  let since = now();
  const changed = (card) => {
    card.time_ms += Math.round(now() - since);
    card.away_ms += session.takeAway();
    since = now();
    drawRatings(rows);
    save();
  };
  const send = () => {
    sendDrafts(deck.cards, session);
    save();
  };
  for (const row of rows) wireRating(row, changed, send);
  send(); // the order may have changed
  drawRatings(rows);
  keepPlace(list, deck, save);
  const complete = () => {
    const [wrong] = rows.filter((row) => !checkRating(row));
    wrong?.querySelector("input").focus();
    return !wrong;
  };
  return Promise.race([screen.choice(), screen.submitted(complete)]);
}

function ratingOf({ text, time_ms, away_ms }, index) {
  return { rating: parseRating(text), rank: index + 1, time_ms, away_ms };
}

/** Sends each rating that the server does not have yet, or has at another rank. */
function sendDrafts(cards, session) {
  cards.forEach((card, index) => {
    const { trial, sent } = card;
    const fields = ratingOf(card, index);
    const known = fields.rating === sent?.rating && fields.rank === sent?.rank;
    if (known || !isRated(card) || trial.practice || trial.revision >= FINAL) return;
    card.sent = fields;
    session.send({ trial: trial.id, revision: trial.revision++, draft: true, ...fields });
  });
}

function sendComment(session) {
  const { comment = "" } = session.kept.draft ?? {};
  if (comment.trim()) session.send({ share: session.reply.share.number, comment });
}

const STEPS = { read, order, rate };

async function ask(session) {
  const deck = loadDeck(session);
  const save = () => session.draft(deck, deck.cards.filter(isRated).length);
  while (deck.step) {
    save();
    deck.step = await STEPS[deck.step](deck, save, session);
    deck.at = null; // each step begins at the top
  }
  deck.cards.forEach((card, index) => {
    session.answer(card.trial, { ...ratingOf(card, index), revision: FINAL });
  });
  const asksWhy = study.options.ask_criteria && !deck.cards[0].trial.practice;
  session.keep({ draft: asksWhy ? { comment: "" } : null });
}

async function conclude(session) {
  const { comment } = session.kept.draft ?? {};
  if (comment === undefined) return;
  const screen = show("criteria");
  const box = screen.find("textarea");
  box.value = comment;
  box.oninput = () => session.keep({ draft: { comment: box.value } });
  await screen.submitted();
  sendComment(session);
  session.keep({ draft: null });
}

function salvage(session) {
  sendDrafts(session.kept.draft?.cards ?? [], session);
  sendComment(session);
}

run({ ask, conclude, salvage });
