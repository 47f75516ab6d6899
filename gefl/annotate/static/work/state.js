// The server's state, what this tab is looking at, and the queue through which both change.

import { call, isStalled } from "../api.js";
import { showAlert } from "../dom.js";

const POLL_MS = { refitting: 50, idle: 1000 };
const NOTICING_MS = 1000;

export let state;
export const view = {
  mode: "words",
  words: null, // They stay in view until they are answered here, whatever other tabs do.
  document: null,
  ticked: [], // These classes are chosen for the open document, but not yet saved.
  justUndid: null,
  startsEmpty: false, // The page opened with no classes, and no group has been made one.
  selection: { among: "all", label: "", search: "", order: "least certain" },
  list: { total: 0, rows: [], page: 0, excerpts: [] },
  isLookingUp: false,
  isDownloading: false,
};

let page;
let queue = Promise.resolve(true);
let [queued, finished] = [0, 0];
let lastHides = false;
let pollFailed = false;
let pollTimer;
let keysMovedAt = -Infinity;

export const classNames = () => state.classes.map(({ name }) => name);

/** `draw` shows the state. `catchUp` fetches the documents in view again, if they have changed. */
export function follow(draw, catchUp) {
  page = { draw: () => state && draw(), catchUp };
  poll();
}

export const redraw = () => page.draw();

export async function send(method, path, body) {
  view.justUndid = null;
  return (state = await call(method, path, body));
}

export const save = (action) => send("POST", "actions", action);

/**
 * Run `step` after those before it, so that nothing typed ahead is lost. Resolves to whether it
 * succeeded; if not, the page says why. It `hides` the item in view if it brings one that the
 * user cannot foresee.
 */
export function perform(step, { hides = false, onError = showAlert } = {}) {
  if (isStalled()) return Promise.resolve(false);
  showAlert(null);
  lastHides = hides;
  queued += 1;
  queue = queue.then(async (earlierSucceeded) => {
    try {
      await step(earlierSucceeded);
      page.draw(); // The next item need not wait for the lists.
      refreshSoon();
      return true;
    } catch (error) {
      onError(error.message);
      return false;
    } finally {
      finished += 1;
    }
  });
  return queue;
}

/** Like `perform`, for an answer: that is given only to what the user has seen or typed. */
export function answer(step, { hides = true } = {}) {
  const isAhead = queued > finished;
  if (isAhead && lastHides) return;
  if (performance.now() - keysMovedAt < NOTICING_MS) {
    return showAlert("The classes have just changed, so that key did nothing. Look again.");
  }
  perform((earlierSucceeded) => (earlierSucceeded || !isAhead) && step(), { hides });
}

function refreshSoon() {
  clearTimeout(pollTimer);
  pollTimer = setTimeout(poll, 0, false);
}

/** Notices refits, other tabs and edits to the words file. It gives way to anything queued. */
async function poll(fetchesState = true) {
  const timer = pollTimer;
  await queue;
  const queuedBefore = queued;
  const isUndisturbed = () => queuedBefore === queued && queued === finished;
  try {
    const polled = fetchesState ? await call("GET", "state") : state;
    if (isUndisturbed()) {
      const isNews = !fetchesState || JSON.stringify(polled) !== JSON.stringify(state);
      const isMoved = (old, at) => old.name !== polled.classes[at]?.name;
      if (state?.classes.some(isMoved)) keysMovedAt = performance.now();
      state = polled;
      if (isNews) page.draw();
      if (await page.catchUp(isUndisturbed)) page.draw();
    }
    if (pollFailed) showAlert(null);
    pollFailed = false;
  } catch (error) {
    showAlert(error.message);
    pollFailed = true;
  }
  const pace = state?.is_refitting && !pollFailed ? "refitting" : "idle";
  if (timer === pollTimer) pollTimer = setTimeout(poll, POLL_MS[pace]);
}
