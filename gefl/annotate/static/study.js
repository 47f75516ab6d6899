// Study mode. An item is in view exactly while its clock runs.

import { call } from "./api.js";
import { byId, element, fill, meter, notice, own, prose, quiet } from "./dom.js";
import { showAlert, showHeader } from "./dom.js";
import { counted, duration } from "./format.js";
import { classButtons, keyButton, listenForKeys } from "./keys.js";

const INSTRUCTIONS = {
  word: "Choose the class that a word points to. Discard it if it points to none, or you are unsure.",
  document: "Choose the class of each document. Discard one that is ambiguous.",
};

let state;
let runningSince = null;
let isWaiting = false;
let pausing = null;

const isRunning = () => runningSince !== null;

/** Stop the clock. Returns the item with all the time that it has been in view. */
function stopClock() {
  if (isRunning()) state.asked.seconds += (performance.now() - runningSince) / 1000;
  runningSince = null;
  const { kind, item, seconds } = state.asked;
  return { kind, item, seconds: Number(seconds.toFixed(3)) };
}

function show(next, keepGoing) {
  // This tab knows better if the server was away when it paused.
  if (next.asked && next.asked.item === state?.asked?.item) {
    next.asked.seconds = Math.max(next.asked.seconds, state.asked.seconds);
  }
  const isSamePart = next.asked && next.asked.kind === state?.asked?.kind;
  state = next;
  if (keepGoing && isSamePart && !document.hidden) runningSince = performance.now();
  render();
  byId("item").scrollTop = 0;
}

/** Go on from the state that `request` gives. After a failure the study is paused. */
async function goOn(request) {
  if (isWaiting) return;
  isWaiting = true;
  try {
    show(await request(), true);
    showAlert(null);
  } catch (error) {
    showAlert(error.message);
    if (state) show(await call("GET", "state").catch(() => state), false);
  }
  isWaiting = false;
}

const answer = (label) => goOn(() => call("POST", "answers", { ...stopClock(), label }));

/** The server keeps the time so far, so that any tab can resume. */
function pause() {
  if (!isRunning()) return;
  pausing = call("POST", "pause", { ...stopClock(), label: null });
  pausing = pausing.catch((error) => showAlert(error.message));
  render();
}

const resume = () =>
  goOn(async () => {
    await pausing;
    return call("GET", "state");
  });

function render() {
  showHeader(state.name, `Timed study · ${state.annotator}`);
  fill("progress", progress("Words", state.word), progress("Documents", state.document));
  if (!state.asked) {
    fill("item", finished());
    fill("choices");
  } else if (isRunning()) {
    const { kind, text } = state.asked;
    fill("item", kind === "word" ? own(text, "h2") : prose(text));
    fill(
      "choices",
      classButtons(state.classes, answer),
      keyButton("S", "Discard", () => answer(null)),
      keyButton("P", "Pause", pause),
    );
  } else {
    const isNewPart = !state[state.asked.kind].answered && !state.asked.seconds;
    fill("item", waiting(state.asked.kind, isNewPart));
    fill("choices", keyButton("P", isNewPart ? "Start" : "Resume", resume));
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
document.addEventListener("visibilitychange", () => document.hidden && pause());
addEventListener("pagehide", pause);
resume();
