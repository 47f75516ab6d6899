// Study mode. An item is in view exactly while its clock runs.

import { call } from "./api.js";
import { classButtons, keyButton, listenForKeys } from "./choices.js";
import { byId, element, fill, meter, notice, quiet, showAlert, showHeader } from "./dom.js";
import { counted, duration } from "./format.js";
import { Stopwatch } from "./stopwatch.js";

const INSTRUCTIONS = {
  word: "Choose the class that a word points to. Discard it if it points to none, or you are unsure.",
  document: "Choose the class of each document. Discard one that is ambiguous.",
};

let state;
let stopwatch;
let isSaving = false;

function show(next, keepGoing) {
  const isSamePart = next.asked?.kind === state?.asked?.kind;
  state = next;
  stopwatch = new Stopwatch(JSON.stringify([state.log, state.asked?.item]));
  if (keepGoing && isSamePart && !document.hidden) stopwatch.start();
  render();
  byId("item").scrollTop = 0;
}

function setRunning(isRunning) {
  if (!state?.asked || isSaving) return;
  if (isRunning) stopwatch.start();
  else stopwatch.stop();
  render();
}

async function answer(label) {
  if (isSaving) return;
  isSaving = true;
  stopwatch.stop();
  const { kind, item } = state.asked;
  try {
    const seconds = Number(stopwatch.seconds.toFixed(3));
    show(await call("POST", "answers", { kind, item, label, seconds }), true);
    sessionStorage.clear();
    showAlert(null);
  } catch (error) {
    showAlert(error.message);
    show(await call("GET", "state").catch(() => state), false);
  }
  isSaving = false;
}

function render() {
  showHeader(state.name, `Timed study · ${state.annotator}`);
  fill("progress", progress("Words", state.word), progress("Documents", state.document));
  if (!state.asked) {
    fill("item", finished());
    fill("choices");
  } else if (stopwatch.isRunning) {
    const { kind, text } = state.asked;
    fill("item", element(kind === "word" ? "h2" : "p.text", { dir: "auto" }, text));
    fill(
      "choices",
      classButtons(state.classes, answer),
      keyButton("S", "Discard", () => answer(null)),
      keyButton("P", "Pause", () => setRunning(false)),
    );
  } else {
    const isNewPart = !state[state.asked.kind].answered && !stopwatch.seconds;
    fill("item", waiting(state.asked.kind, isNewPart));
    fill(
      "choices",
      keyButton("P", isNewPart ? "Start" : "Resume", () => setRunning(true)),
    );
  }
}

const progress = (title, { answered, total }) =>
  element(
    "div",
    {},
    element("p", {}, element("b", {}, title), quiet(`${answered} of ${total}`)),
    meter(answered / (total || 1)),
  );

const waiting = (kind, isNewPart) =>
  notice(
    isNewPart
      ? `${kind === "word" ? "First" : "Now"}, ${counted(state[kind].total, kind)}`
      : "Paused",
    INSTRUCTIONS[kind],
    `The classes: ${state.classes.map((name, at) => `${at + 1}\u00a0${name}`).join(", ")}.`,
    "Answers are timed and final. The clock is stopped now.",
  );

const summary = (kind) =>
  `You labelled ${state[kind].labelled} of ${counted(state[kind].answered, kind)} ` +
  `in ${duration(state[kind].seconds)}.`;

const finished = () =>
  notice("Finished. Thank you!", summary("word"), summary("document"), `The log is ${state.log}.`);

listenForKeys();
document.addEventListener("visibilitychange", () => document.hidden && setRunning(false));
addEventListener("pagehide", () => stopwatch?.stop());
call("GET", "state").then(show, (error) => showAlert(error.message));
