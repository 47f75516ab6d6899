// The server's state, what this tab is looking at, and every action that changes either.

import { call, download } from "../api.js";
import { showAlert } from "../dom.js";

const POLL_MS = { refitting: 100, idle: 1000 };

const view = {
  kind: "word",
  asked: null, // it stays in view until it is answered here, whatever other tabs do
  list: null,
  isTraining: false,
};
let state;
let render;
let isActing = false;
let actionsDone = 0;
let pollFailed = false;
let pollTimer;
let lookUp = null;

function draw() {
  view.asked ??= state[view.kind];
  render(state, view);
}

function ask(card) {
  view.kind = card?.kind ?? view.kind;
  view.asked = card;
}

/** Notices refits, other tabs and edits to the words file. */
async function poll() {
  const actionsBefore = actionsDone;
  try {
    const polled = await call("GET", "state");
    const isNews = JSON.stringify(polled) !== JSON.stringify(state);
    if (isNews && actionsDone === actionsBefore && !isActing) {
      state = polled;
      draw();
    }
    if (pollFailed) showAlert(null);
    pollFailed = false;
  } catch (error) {
    showAlert(error.message);
    pollFailed = true;
  }
  schedulePoll();
}

function schedulePoll() {
  clearTimeout(pollTimer);
  pollTimer = setTimeout(poll, POLL_MS[state?.is_refitting && !pollFailed ? "refitting" : "idle"]);
}

/** Whether `action` succeeded. If not, the page says why. */
async function attempt(action) {
  showAlert(null);
  try {
    await action();
    return true;
  } catch (error) {
    showAlert(error.message);
    return false;
  } finally {
    if (state) draw();
  }
}

/** One at a time: a key pressed before the next word is in view must not answer it. */
async function act(action) {
  if (isActing) return false;
  isActing = true;
  const succeeded = await attempt(action);
  isActing = false;
  actionsDone += 1;
  schedulePoll();
  return succeeded;
}

const post = async (answer) => (state = await call("POST", "answers", answer));

export function follow(onChange) {
  render = onChange;
  poll();
}

/** The next item appears only once this answer is on disk. A null label skips. */
export async function answer(label) {
  // A quick typist gives the class of a typed word before it has been looked up.
  if (lookUp && !(await lookUp)) return;
  await act(async () => {
    await post({ kind: view.asked.kind, item: view.asked.item, label });
    ask(null);
  });
}

export const undo = (id) =>
  act(async () => {
    state = await call("DELETE", `answers/${encodeURIComponent(id)}`);
    if (state.again) ask(state.again);
  });

export const addClass = (item) => act(() => post({ kind: "class", item }));

export const removeWord = (item, label) => act(() => post({ kind: "removed word", item, label }));

export function askAboutWord(text) {
  lookUp = act(async () => ask(await call("GET", `word?${new URLSearchParams({ text })}`)));
  return lookUp.finally(() => (lookUp = null));
}

export const askAboutDocument = (row) =>
  act(async () => ask(await call("GET", `document?row=${row}`)));

export const askFor = (kind) => act(() => Object.assign(view, { kind, asked: null }));

export const showList = (list) => attempt(() => (view.list = list));

/** Labelling can go on meanwhile. */
async function whileTraining(action) {
  view.isTraining = true;
  draw();
  await attempt(action);
  await poll();
  view.isTraining = false;
  draw();
}

export const trainFullModel = () => whileTraining(() => call("POST", "full-model"));

export const saveFile = (name) => whileTraining(() => download(name));
