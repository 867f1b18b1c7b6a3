// Best-worst: the most and then the least of four, by key or by tap.

import {
  announce,
  answerByKeys,
  fillItem,
  guard,
  offerUndo,
  template,
  trialScreen,
  wantsUndo,
} from "./screens.js";
import { now } from "./session.js";
import { run } from "./study.js";

let last = null; // the trial that can be taken back

function undo(session, time_ms) {
  session.reopen(last, { undo: true, time_ms });
  last = null;
}

const question = (end) => template("questions-asked").getElementById(end).textContent;

/** Asks for the best, or with `best` chosen for the worst, and gives the button's value. */
async function choose(screen, best) {
  const end = best ? "worst" : "best";
  const choices = [...screen.root.querySelectorAll(".choices button")];
  screen.root.dataset.end = end;
  screen.find("h1").textContent = question(end);
  for (const button of choices) button.ariaPressed = button.value === best;
  offerUndo(screen, Boolean(best || last));
  const open = choices.filter((button) => button.value !== best);
  announce([question(end), ...open.map((button) => button.innerText)].join(" "));
  const value = await screen.choice();
  guard([screen.find(`[value="${value}"]`)]);
  return value;
}

async function ask(session) {
  const { trial } = session;
  const screen = trialScreen("bestworst", ".choices button");
  const choices = screen.root.querySelectorAll(".choices button");
  if (last?.practice !== trial.practice) last = null;
  choices.forEach((button, place) => fillItem(button, trial.options[place]));
  scrollTo(0, 0); // long contexts may have pushed the question out of sight
  const start = now();
  const elapsed = () => Math.round(now() - start);
  for (;;) {
    const best = await choose(screen, null);
    if (best === "undo") return undo(session, elapsed());
    const worst = await choose(screen, best);
    // Pressing the best again takes it back, as undo does.
    if (worst === "undo" || worst === best) continue;
    session.answer(trial, { best: Number(best), worst: Number(worst), time_ms: elapsed() });
    last = trial;
    return;
  }
}

/** The last answer can be taken back like any other. */
async function conclude(session) {
  if (last && await wantsUndo("chosen")) undo(session, 0);
  last = null;
}

/** A key such as "best item3" names one of the two questions, and its right item. */
function expected({ expected: key, item: { options } }) {
  const label = ({ word1, word2 }) => [word1, word2].filter(Boolean).join(" – ");
  const item = { word1: question(key.split(" ")[0]), context: options.map(label).join(" · ") };
  return { item, answer: label(options[key.at(-1) - 1]) };
}

answerByKeys();
run({ ask, conclude, expected, resume: () => last = null });
