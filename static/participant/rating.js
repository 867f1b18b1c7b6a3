// Rating: one item at a time, on points or a slider.
//
// The first items of a share may come again at its end. Such a rating is sent as a revision of the
// first answer, which it repeats unchanged.

import {
  announceItem,
  answerByKeys,
  fillItem,
  guard,
  offerUndo,
  template,
  trialScreen,
  wantsUndo,
} from "./screens.js";
import { now, study } from "./session.js";
import { run } from "./study.js";

let last = null; // the trial that can be taken back

/** A slider has no value, and cannot be sent, until it is touched. */
function clearSlider(screen) {
  const slider = screen.find("[type=range]");
  if (!slider) return;
  const [next, output] = [screen.find("[value=next]"), screen.find("output")];
  slider.value = (Number(slider.min) + Number(slider.max)) / 2;
  slider.ariaValueText = slider.dataset.unset;
  output.textContent = "";
  slider.focus({ preventScroll: true });
  next.disabled = true;
  // A tap on the very middle changes nothing, and so is no input event.
  slider.oninput = slider.onpointerup = () => {
    slider.ariaValueText = null;
    output.textContent = Number(slider.value).toLocaleString(document.documentElement.lang);
    next.disabled = false;
  };
  slider.onkeydown = ({ key }) => {
    if (key === "Enter") next.click();
  };
}

/** Gives "undo", "skip" or a number, and the time that it took. */
async function rate(trial, canUndo) {
  const screen = trialScreen("rating", ".points button, [value=skip]");
  offerUndo(screen, canUndo);
  fillItem(screen.root, trial);
  clearSlider(screen);
  scrollTo(0, 0);
  announceItem(trial);
  const start = now();
  const choice = await screen.choice();
  const time_ms = Math.round(now() - start);
  if (choice === "next") return { given: Number(screen.find("[type=range]").value), time_ms };
  guard([screen.find(`[value="${choice}"]`)]);
  return { given: ["undo", "skip"].includes(choice) ? choice : Number(choice), time_ms };
}

const shareOf = ({ reply }) => `${reply.participant} ${reply.share.number}`;

/** The answers of this share that are to come again. They are kept for a reload. */
function repeats(session) {
  const { share, listed } = session.kept.repeats ?? {};
  return share === shareOf(session) ? listed : [];
}

const keepRepeats = (session, listed) =>
  session.keep({ repeats: { share: shareOf(session), listed } });

function undo(session, time_ms) {
  keepRepeats(session, repeats(session).filter(({ trial }) => trial.id !== last.id));
  session.reopen(last, { undo: true, time_ms });
  last = null;
}

async function ask(session) {
  const { trial } = session;
  if (last?.practice !== trial.practice) last = null;
  const { given, time_ms } = await rate(trial, Boolean(last));
  if (given === "undo") return undo(session, time_ms);
  const answer = given === "skip" ? { skip: true } : { rating: given };
  Object.assign(answer, { time_ms, away_ms: session.takeAway() });
  session.answer(trial, answer);
  last = trial;
  const listed = repeats(session);
  if (!trial.practice && !answer.skip && listed.length < study.options.repeats) {
    keepRepeats(session, [...listed, { trial, answer, done: false }]);
  }
}

async function askAgain(session, listed) {
  for (let place = listed.findIndex(({ done }) => !done); place <= listed.length;) {
    if (place === listed.length) {
      place += await wantsUndo("rated") ? -1 : 1;
      continue;
    }
    const { trial, answer } = listed[place];
    const { given } = await rate(trial, place > 0);
    if (given === "undo") {
      place -= 1;
      continue;
    }
    const retest = given === "skip" ? null : given;
    session.send({ trial: trial.id, revision: trial.revision++, ...answer, retest });
    listed[place++].done = true;
    keepRepeats(session, listed);
  }
}

/** The last rating can be taken back like any other. */
async function conclude(session) {
  const listed = repeats(session);
  const repeating = listed.some(({ done }) => !done);
  if (!(last || repeating)) return;
  if (await wantsUndo(repeating ? "again" : "rated", Boolean(last))) return undo(session, 0);
  last = null;
  if (repeating) await askAgain(session, listed);
}

function expected({ expected: key }) {
  const screen = template("rating");
  const slider = screen.querySelector("[type=range]");
  const points = [...screen.querySelectorAll(".points button")].map(({ value }) => value);
  const ends = { lowest: slider?.min ?? points[0], highest: slider?.max ?? points.at(-1) };
  return { answer: ends[key] };
}

answerByKeys();
run({ ask, conclude, expected, resume: () => last = null });
