// What the browser keeps, and how it reaches the server.

const PREFIX = "wordjury.1."; // the number is the version of everything stored
const OUTBOX = "outbox.";
const ERRAND = "errand.";
const BATCH_ENTRIES = 200;
const BATCH_CHARACTERS = 250_000; // under the server's 1 MB at 3 bytes each
const TIMEOUT_MS = 20_000;
const LONGEST_BACKOFF_MS = 10_000;

// Writes that the browser refused, its storage being blocked or full. They last as long as the tab.
const unsaved = new Map();

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const store = {
  get: (key) => attempt(() => JSON.parse(unsaved.get(key) ?? localStorage.getItem(PREFIX + key))),
  set(key, value) {
    const text = JSON.stringify(value);
    unsaved.set(key, text);
    attempt(() => {
      localStorage.setItem(PREFIX + key, text);
      unsaved.delete(key);
    });
  },
  remove(key) {
    unsaved.delete(key);
    attempt(() => localStorage.removeItem(PREFIX + key));
  },
  keys(start) {
    const saved = (attempt(() => Object.keys(localStorage)) ?? [])
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => key.slice(PREFIX.length));
    return [...saved, ...unsaved.keys()].filter((key) => key.startsWith(start)).sort();
  },
  get durable() {
    return unsaved.size === 0;
  },
};

export function randomId(bytes = 24) {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Fires "change" when the outbox or the state of the connection does, and "elsewhere" with the
 * token of an answer that lost to another device's.
 */
export const network = Object.assign(new EventTarget(), { failing: false });

function report(failing = network.failing) {
  network.failing = failing;
  network.dispatchEvent(new Event("change"));
}

function backOff(failures) {
  // The random part keeps a classroom from returning to a restarted server all at once.
  const wait = Math.min(500 * 2 ** failures, LONGEST_BACKOFF_MS) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => {
    const wake = () => {
      removeEventListener("online", wake);
      resolve();
    };
    addEventListener("online", wake);
    setTimeout(wake, wait);
  });
}

/** One try. Null unless Wordjury itself gave a final answer: a proxy's or a portal's is not JSON. */
async function ask(path, body) {
  try {
    const response = await fetch(`/api/p/${path}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout?.(TIMEOUT_MS),
    });
    const { status } = response;
    return status >= 500 || status === 429 ? null : { ...(await response.json()), status };
  } catch {
    return null;
  }
}

async function persist(action) {
  for (let failures = 0;; failures++) {
    const result = await action();
    report(!result);
    if (result) return result;
    await backOff(failures);
  }
}

/** Calls the API until it answers, or is no longer wanted. Every call is safe to repeat. */
export const post = (path, body, isWanted = () => true) =>
  persist(() => isWanted() ? ask(path, body) : { abandoned: true });

/** Calls that must be made even if the tab closes first, such as a withdrawal. */
export const errands = {
  /** Stores the call, with the session that it erases if any, and returns its key for `run`. */
  add(path, body, erases) {
    const key = ERRAND + randomId(8);
    store.set(key, { path, body, erases });
    return key;
  },

  async run(key) {
    const errand = store.get(key); // another tab may have run it
    const reply = errand ? await post(errand.path, errand.body) : {};
    store.remove(key);
    return reply;
  },

  /** Returns those that were waiting. */
  async runAll() {
    const keys = store.keys(ERRAND);
    const waiting = keys.map(store.get).filter(Boolean);
    await Promise.all(keys.map(errands.run));
    return waiting;
  },
};

// Each entry has a key of its own, so that two tabs cannot overwrite each other's.
const tab = randomId(4);
let added = 0;
let sending = false;

function nextBatch() {
  const batch = new Map();
  let characters = 0;
  for (const key of store.keys(OUTBOX).slice(0, BATCH_ENTRIES)) {
    const entry = store.get(key);
    characters += JSON.stringify(entry ?? "").length;
    // A request to finish travels alone, after every answer that was added before it.
    if (batch.size && (entry?.finish || characters > BATCH_CHARACTERS)) break;
    if (entry) batch.set(key, entry);
    else store.remove(key);
    if (entry?.finish) break;
  }
  return batch;
}

async function sendAnswers(entries) {
  const results = (await ask("answers", { entries }))?.results;
  if (results?.length !== entries.length) return false;
  for (const { token } of entries.filter((_, index) => results[index].elsewhere)) {
    network.dispatchEvent(new CustomEvent("elsewhere", { detail: token }));
  }
  return true;
}

async function sendBatch() {
  const batch = nextBatch();
  const entries = [...batch.values()];
  if (!entries.length) return true;
  const delivered = entries[0].finish
    ? await ask("finish", { token: entries[0].token })
    : await sendAnswers(entries);
  if (delivered) batch.forEach((_, key) => store.remove(key));
  return delivered;
}

// Whether a person has done anything since the last answer. Not what, nor when.
let touched = false;
for (const type of ["pointerdown", "click", "keydown", "input"]) {
  addEventListener(type, ({ isTrusted }) => touched ||= isTrusted, true);
}

function signsOfScript() {
  queueMicrotask(() => touched = false); // one press sends a whole group of trials
  return { automated: navigator.webdriver || undefined, untouched: !touched || undefined };
}

export const outbox = {
  add(entry) {
    if ("revision" in entry) Object.assign(entry, signsOfScript());
    store.set(`${OUTBOX}${Date.now()}.${String(added++).padStart(7, "0")}.${tab}`, entry);
    outbox.send();
  },

  /** Sends everything that any participant or study has left in this browser. */
  async send() {
    report();
    if (sending) return;
    sending = true;
    while (store.keys(OUTBOX).length) await persist(sendBatch);
    sending = false;
  },

  /** Waits for the entries that are here now, whatever is added meanwhile. */
  async sent() {
    const keys = store.keys(OUTBOX);
    outbox.send();
    while (keys.some(store.get)) {
      await new Promise((resolve) => network.addEventListener("change", resolve, { once: true }));
    }
  },

  discard(token) {
    store.keys(OUTBOX).filter((key) => store.get(key)?.token === token).forEach(store.remove);
    report();
  },

  get answers() {
    return store.keys(OUTBOX).map(store.get).filter((e) => e && !e.shown && !e.finish).length;
  },
};

// Another tab may have sent entries, or left some behind.
addEventListener("storage", ({ key }) => key?.startsWith(PREFIX + OUTBOX) && report());
addEventListener("online", outbox.send);
