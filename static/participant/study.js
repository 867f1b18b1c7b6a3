// The way through a study: consent, questions, instructions, practice, the task and thanks.
//
// A kind is an object of functions that take the session. Only the first is required:
//   ask       has the next trial, or group of trials, answered
//   values    gives what its instructions mention
//   resume    runs before the first trial after a page load or feedback
//   expected  turns a practice trial's feedback into the item and the answer to show
//   conclude  runs after the last trial of a share
//   salvage   sends what a draft holds when its author leaves for good

import { errands, network, outbox, store } from "./outbox.js";
import { fill, fillItem, phrase, prune, setError, show, tellOfBackups, template } from "./screens.js";
import { Session, study } from "./session.js";

const SLOW_MS = 3000; // an answer that is on its way for longer is pointed out
const TURNED_AWAY = ["declined", "screened_out", "blocked", "full", "closed", "paused", "limited", "used"];

const byId = (id) => document.getElementById(id);
let kind, session;
let identified = false; // whether the session is known to be that of the person at the screen

export function run(studyKind) {
  kind = studyKind;
  watchBrowser();
  wireFooter();
  // Opening a preview link starts afresh; reloading it resumes, as it would for a participant.
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (study.preview && !reloaded) new Session().forget();
  if (!reloaded) markTab(null);
  begin();
}

/** Notes whose tab this is, where a reload finds it. */
const markTab = (label) => history.replaceState({ label }, "");

async function begin() {
  byId("overruled").hidden = true;
  session?.end();
  session = new Session();
  identified = Boolean(study.visitor) || history.state?.label === session.label;
  session.addEventListener("change", drawFrame);
  session.addEventListener("lost", ({ detail }) => showEnding(detail));
  drawFrame();
  show("waiting");
  const ran = await errands.runAll();
  if (ran.some(({ erases }) => erases === session.key)) return showEnding({ state: "erased" }, true);
  let reply = await session.join();
  if (!identified) {
    markTab(null);
    if (reply.participant && await askWho(reply) === "new") return welcomeNewcomer(reply);
    session.keep({ agreed: null }); // somebody else may have pressed "I agree"
    identified = true;
  }
  markTab(session.label);
  drawFrame();
  if (reply.state === "new") reply = await enrol();
  if (reply.state === "working") reply = await work();
  showEnding(reply);
}

/** Says when the stored session began, so that everybody can tell whether it is theirs. */
function askWho(reply) {
  const [began, { lang }] = [new Date(reply.began), document.documentElement];
  const date = began.toLocaleDateString(lang, { dateStyle: "full" });
  const time = began.toLocaleTimeString(lang, { timeStyle: "short" });
  // A class begins all at once, so there the time is not enough.
  const guarded = study.shared_computers && session.kept.code;
  const screen = show("who", { began: phrase("began", { date, time }), guarded });
  const isTheirs = () => {
    if (!guarded) return true;
    const typed = screen.find("input").value.normalize("NFKC").trim().toUpperCase().slice(0, 4);
    const letters = typed.replace(/[018]/g, (digit) => ({ 0: "O", 1: "I", 8: "B" })[digit]);
    const right = letters === session.kept.code.slice(0, 4);
    setError(screen.root, right ? "" : phrase("invalid"));
    return right;
  };
  return Promise.race([screen.choice(), screen.submitted(isTheirs)]);
}

/** Where nobody can join, the earlier person keeps their session. */
function welcomeNewcomer({ study_state: state }) {
  if (state === "open" || study.preview) return nextParticipant();
  show("ending", { [state]: true, ...submissionAdvice(state) });
}

async function enrol() {
  // The server knows nobody by this token, so anything else kept is of an erased participant.
  session.keep({ code: null, instructed: false, draft: null, returned: null, told: 0, asked: false });
  drawFrame();
  const hasQuestions = study.questions.length > 0;
  if (hasQuestions && session.kept.agreed === study.consent_version) return askQuestions();
  const screen = show("consent");
  if (await screen.choice() === "decline") return decline();
  if (hasQuestions) {
    session.keep({ agreed: study.consent_version });
    return askQuestions();
  }
  // Until the server has answered, they can still change their mind.
  screen.find("[value=agree]").disabled = true;
  return Promise.race([consentWith({}), screen.choice().then(decline)]);
}

function decline() {
  show("waiting");
  return session.decline();
}

const consentWith = (answers) => session.join({ consent: study.consent_version, answers });

async function askQuestions() {
  const screen = show("questions");
  for (;;) {
    await screen.submitted();
    const reply = await consentWith(Object.fromEntries(new FormData(screen.find("form"))));
    if (markErrors(screen, (key) => reply.errors?.[key])) continue;
    session.keep({ agreed: null });
    return reply;
  }
}

/** Shows the errors, and says if there are any. */
function markErrors(screen, errorOf) {
  const fields = [...screen.root.querySelectorAll("[data-key]")];
  const refused = fields.filter((field) => {
    const error = errorOf(field.dataset.key);
    setError(field, error ? phrase(error) : "");
    return error;
  });
  refused[0]?.querySelector("input").focus();
  return refused.length > 0;
}

/** The work is finished by now, and the code is on this screen too. */
async function askLastQuestions({ completion }) {
  const screen = show("closing", { completion: completion.code });
  const answers = () => Object.fromEntries(new FormData(screen.find("form")));
  const errorOf = (key) => {
    const { required, numeric } = study.last_questions.find((question) => question.key === key);
    const text = answers()[key]?.normalize("NFKC").trim();
    if (!text) return required && "required";
    return numeric && !/^-?\p{Nd}+([.,、。٫،]\p{Nd}+)?$/u.test(text) && "invalid";
  };
  const sent = screen.submitted(() => !markErrors(screen, errorOf));
  if (await Promise.race([screen.choice(), sent]) !== "skip") session.send({ answers: answers() });
  session.keep({ asked: true });
}

async function giveFeedback({ feedback = [] }) {
  for (const one of feedback.slice(session.kept.told)) {
    const { item = one.item, answer = one.expected } = kind.expected?.(one) ?? {};
    const words = [item.word1, item.word2].filter(Boolean).join(" – ");
    const screen = show("feedback", { ...one, [one.verdict]: true, words, answer });
    fillItem(screen.root, item);
    await screen.choice();
    session.keep({ told: feedback.indexOf(one) + 1 });
    session.takeAway();
  }
}

const instructionValues = () => ({ code: session.kept.code, ...kind.values?.(session) });

async function work() {
  await giveFeedback(session.reply);
  await kind.resume?.(session);
  if (!session.kept.instructed && session.trial) {
    await rest("instructions", { ...instructionValues(), practice: session.trial.practice });
    session.keep({ instructed: true });
  }
  do {
    await askAll();
    await kind.conclude?.(session);
    if (session.trial) continue; // the last answer was taken back
    await askFairChecks(Infinity);
    show("waiting");
    await session.finish();
  } while (session.reply.state === "working");
  return session.reply;
}

async function askAll() {
  let rested = session.done;
  while (session.trial || await replenished()) {
    const { practice } = session.trial;
    const judged = session.trials.filter((trial) => trial.judged);
    if (!practice) await askFairChecks(session.done);
    await kind.ask(session);
    if (judged.some((trial) => !session.trials.some(({ id }) => id === trial.id))) {
      show("waiting");
      await session.catchUp();
      await giveFeedback(session.reply);
      await kind.resume?.(session);
    }
    const { done, reply } = session;
    const breakIsDue = study.break_every > 0 && done % study.break_every === 0;
    if (practice && session.trial && !session.trial.practice) {
      await rest("practised");
    } else if (breakIsDue && rested < done && done < reply.share.size) {
      rested = done;
      await rest("break");
    }
  }
}

/** Asks the attention checks between trials that are due after so many answers. */
async function askFairChecks(answers) {
  const { fair_checks: waiting = [], share } = session.reply;
  while (waiting[0]?.due <= answers) {
    const screen = show("attention", { [waiting[0].name]: true });
    await screen.submitted(() => {
      const chosen = screen.find(":checked");
      setError(screen.root, chosen ? "" : phrase("required"));
      return chosen;
    });
    const choice = Number(screen.find(":checked").value);
    session.send({ share: share.number, check: waiting.shift().number, choice });
    session.takeAway();
  }
}

async function replenished() {
  if (!session.reply.more) return false;
  show("waiting");
  await session.replenish();
  return Boolean(session.trial);
}

/** A screen to take one's time over. Being away from it is not held against anybody. */
async function rest(name, values) {
  await show(name, values).choice();
  session.takeAway();
  session.refresh();
}

/** Which words tell somebody from Prolific what to do with their submission. */
function submissionAdvice(state, code) {
  const turnedAway = TURNED_AWAY.includes(state);
  return {
    sendCode: turnedAway && code,
    giveBack: turnedAway && !code,
    reopen: ["needs_id", "unverified"].includes(state),
    afterWithdrawal: ["withdrawn", "erased"].includes(state),
  };
}

/** `mayBeAnother` is for a page that somebody else than its participant may have opened. */
async function showEnding(reply, mayBeAnother = false) {
  await giveFeedback(reply);
  const asks = reply.last_questions && study.last_questions.length && !session.kept.asked;
  if (asks) await askLastQuestions(reply);
  const { code, url } = reply.completion ?? {};
  const state = reply.status === 403 ? "erased" : reply.state;
  const finished = state === "finished";
  const another = finished && reply.another_share;
  const screen = show("ending", {
    [state ?? "problem"]: true,
    ...submissionAdvice(state, code),
    completion: code,
    url,
    another,
    debriefing: reply.debriefing,
    code: state !== "erased" && session.kept.code,
    shared: study.shared_computers || (mayBeAnother && !study.visitor),
  });
  if (state === "erased") {
    session.forget();
    tellOfBackups(screen);
  }
  drawFrame();
  if (url) screen.find("[data-return]").href = url;
  const debriefing = screen.find(".debriefing div");
  if (debriefing) debriefing.innerHTML = reply.debriefing; // the server has escaped it
  // Only once, so that coming back to the link shows the codes.
  if (url && finished && !another && !debriefing && !study.preview && !session.kept.returned) {
    session.keep({ returned: true });
    outbox.sent().then(() => screen.signal.aborted || location.assign(url));
  }
  const choice = await screen.choice();
  if (choice === "next") return nextParticipant();
  if (choice === "retry") return location.reload();
  show("waiting");
  const more = await session.anotherShare();
  showEnding(more.state === "working" ? await work() : more);
}

async function nextParticipant() {
  if (session.reply.state === "working") {
    kind.salvage?.(session);
    // Somebody whose last answers are still unsent must count as finished once they arrive.
    if (!session.trial) session.send({ finish: true });
  }
  const leaving = session.leave();
  // Or a vote would keep the next person out for what this one did.
  if (!study.preview) store.remove("person");
  drawFrame();
  show("waiting");
  if (!study.preview) {
    history.replaceState(null, "", location.pathname); // the link may hold their id
    study.visitor = "";
  }
  await leaving;
  begin();
}

function drawFrame() {
  const { reply, trial } = session;
  const present = identified && session.active;
  const working = present && reply.state === "working";
  byId("progress").hidden = byId("open-help").hidden = !working;
  byId("open-next").hidden = !(working && study.shared_computers);
  byId("open-withdrawal").hidden = !(present && (reply.share || session.kept.code));
  byId("open-earned").hidden = !(working && (reply.completion?.code || reply.completion?.url));
  if (!working) return;
  const { size } = reply.share;
  const done = trial?.practice ? 0 : Math.min(session.done + session.drafted, size);
  const name = trial?.practice ? "practice" : session.drafted ? "drafted" : "progress";
  byId("progress-text").textContent = phrase(name, { done, size });
  byId("progress-bar").value = done / (size || 1);
}

function wireFooter() {
  const dialog = document.querySelector("dialog");
  const actions = { next: nextParticipant, erase };
  for (const name of ["help", "earned", "withdrawal", "next"]) {
    byId(`open-${name}`).onclick = () => {
      const { code: completion, url } = session.reply.completion ?? {};
      const values = { ...instructionValues(), elsewhere: !session.kept.code, completion, url };
      const content = template(`${name}-dialog`);
      prune(content, values);
      dialog.replaceChildren(fill(content, values));
      dialog.querySelector("[data-return]")?.setAttribute("href", url);
      dialog.showModal();
    };
  }
  dialog.onclick = ({ target }) => {
    if (!target.matches("button")) return;
    dialog.close();
    actions[target.value]?.();
  };
  dialog.onclose = () => dialog.open || dialog.replaceChildren(); // it may hold a code
}

async function erase() {
  const withdrawing = session.withdraw();
  drawFrame();
  show("erasing");
  await withdrawing; // if the code is unknown, an earlier try got through
  showEnding({ state: "erased" });
}

function watchBrowser() {
  let timer = null;
  let slow = false;
  const drawConnection = () => {
    const count = outbox.answers;
    const name = !count ? "offline" : store.durable ? "unsent" : "unsaved";
    const text = network.failing || (slow && count) ? phrase(name, { count }) : "";
    if (byId("connection").textContent !== text) byId("connection").textContent = text;
    // The notice itself may lie under a phone's keyboard.
    byId("unsent").textContent = text && count ? phrase("unsent-badge", { count }) : "";
  };
  network.addEventListener("change", () => {
    if (!outbox.answers) [timer, slow] = [clearTimeout(timer), false];
    else timer ??= setTimeout(() => drawConnection(slow = true), SLOW_MS);
    drawConnection();
  });
  network.addEventListener("elsewhere", ({ detail: token }) => {
    if (token !== session.kept.token) return;
    byId("overruled").hidden = false;
    if (session.active && session.reply.state === "working") session.refresh();
  });
  addEventListener("beforeunload", (event) => {
    if (outbox.answers && byId("connection").textContent) event.preventDefault();
  });
  document.addEventListener("visibilitychange", () => {
    session.noteVisibility();
    yieldToNewerTab(); // a phone freezes hidden tabs
  });
  addEventListener("storage", yieldToNewerTab);
  addEventListener("pageshow", ({ persisted }) => {
    // Back from the browser's page cache, perhaps under somebody else's hand.
    if (!persisted || study.visitor) return yieldToNewerTab();
    document.querySelector("dialog").close();
    markTab(null);
    begin();
  });
}

async function yieldToNewerTab() {
  if (session.ended || session.active) return;
  session.end();
  document.querySelector("dialog").close();
  drawFrame();
  await show("elsewhere").choice();
  begin();
}
