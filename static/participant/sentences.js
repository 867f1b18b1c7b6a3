// Sentence writing: a box for each sentence, and no clock.

import {
  announceItem,
  DOUBLE_TAP_MS,
  fillItem,
  isComposing,
  isPasting,
  phrase,
  stayOn,
  template,
} from "./screens.js";
import { now, study } from "./session.js";
import { run } from "./study.js";

const count = study.options.sentences;

const letters = (text) => text.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, "");

function newField(number) {
  const field = template("sentence-box").firstElementChild;
  const [label, box, error] = field.children;
  label.textContent = phrase(count > 1 ? "sentence" : "only-sentence", { number });
  label.htmlFor = box.id = `sentence-${number}`;
  error.id = `sentence-${number}-error`;
  box.setAttribute("aria-describedby", error.id);
  return field;
}

/** The same boxes serve every word, so that a phone's keyboard stays open. */
function boxesOf(screen) {
  const fields = screen.find(".boxes");
  while (fields.children.length < count) fields.append(newField(fields.children.length + 1));
  return [...fields.querySelectorAll("textarea")];
}

function complain(box, problem) {
  box.nextElementSibling.textContent = problem ? phrase(problem) : "";
  box.ariaInvalid = String(Boolean(problem));
}

/** Whether every box has a sentence of its own. A word's forms vary, so it is not looked for. */
function complete(boxes, word) {
  const texts = boxes.map((box) => letters(box.value));
  const problems = texts.map((text, place) => {
    if (!text || text === letters(word)) return "no-sentence";
    return texts.indexOf(text) < place ? "same-sentence" : "";
  });
  boxes.forEach((box, place) => complain(box, problems[place]));
  boxes[problems.findIndex(Boolean)]?.focus();
  return !problems.some(Boolean);
}

/** Enter leads to the next box, and from the last to the next word. */
function moveOn(event, next) {
  if (event.key !== "Enter" || isComposing(event)) return;
  event.preventDefault();
  if (event.repeat) return;
  if (next) next.focus();
  else event.target.form.querySelector("button").click(); // Safari 15 has no requestSubmit
}

async function ask(session) {
  const { trial } = session;
  const screen = stayOn("sentences");
  const boxes = boxesOf(screen);
  const draft = session.kept.draft?.trial === trial.id ? session.kept.draft : null;
  const sentences = boxes.map((_, place) => draft?.sentences[place] ?? { text: "", pasted: false });
  const shownAt = now();
  const elapsed = () => Math.round(now() - shownAt) + (draft?.time_ms ?? 0);
  boxes.forEach((box, place) => {
    box.value = sentences[place].text;
    complain(box, "");
    box.onkeydown = (event) => moveOn(event, boxes[place + 1]);
    box.oninput = ({ inputType }) => {
      const pasted = sentences[place].pasted || isPasting(inputType);
      sentences[place] = { text: box.value, pasted: pasted && Boolean(box.value) };
      complain(box, "");
      session.draft({ trial: trial.id, sentences, time_ms: elapsed() });
    };
  });
  fillItem(screen.root, trial);
  announceItem(trial);
  scrollTo(0, 0);
  (boxes.find((box) => !box.value) ?? boxes.at(-1)).focus();

  const skipped = new Promise((resolve) => {
    screen.find("[data-unknown]").onclick = () => {
      if (now() - shownAt > DOUBLE_TAP_MS) resolve();
    };
  });
  await Promise.race([skipped, screen.submitted(() => complete(boxes, trial.word1))]);
  // What was typed is sent even with "I don't know", which may have been a slip of the finger.
  const dont_know = sentences.every(({ text }) => !text.trim());
  session.answer(trial, { sentences, dont_know, time_ms: elapsed() });
  session.keep({ draft: null });
}

run({ ask, values: () => ({ count }) });
