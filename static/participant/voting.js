// Voting: yes, no or unsure, by key or by tap.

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

function undo(session, time_ms) {
  session.reopen(last, { vote: "undo", time_ms });
  last = null;
}

/** The word that a sentence was written for is left out. */
function withGap(trial) {
  if (study.kind !== "substitutability") return trial;
  const { word2, context } = trial;
  return { word2, context: context.replace(/\*\*[^*]+\*\*/g, "**_____**") };
}

async function ask(session) {
  const { trial } = session;
  const screen = trialScreen("voting", ".votes button");
  if (last?.practice !== trial.practice) last = null;
  offerUndo(screen, Boolean(last));
  const shown = withGap(trial);
  fillItem(screen.root, shown);
  announceItem(shown);
  const start = now();
  const vote = await screen.choice();
  const time_ms = Math.round(now() - start);
  guard([screen.find(`[value=${vote}]`)]);
  if (vote === "undo") return undo(session, time_ms);
  session.answer(trial, { vote, time_ms });
  last = trial;
}

/** The last vote can be taken back like any other. */
async function conclude(session) {
  if (last && await wantsUndo("voted")) undo(session, 0);
  last = null;
}

function expected({ item, expected: vote }) {
  const label = template("voting").querySelector(`[value=${vote}]`).firstChild;
  return { item: withGap(item), answer: label.textContent };
}

answerByKeys();
run({ ask, conclude, expected, resume: () => last = null });
