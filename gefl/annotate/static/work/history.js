// The last action with its undo and redo, and the offer of what the words file has lost.

import { element, fill, own, quiet } from "../dom.js";
import { keyButton } from "../keys.js";
import { openAudit } from "./audit.js";
import { openDocument } from "./review.js";
import { perform, save, send, state, view } from "./state.js";
import { showWords } from "./words.js";

const MAX_NAMED = 8;
const HINTS = {
  topics: "A group becomes a class with these keywords. You can then rename it.",
  words: "Skip freely: a few clear words for each class beat many vague ones.",
  review: "Give each document its class, also when the model is right.",
  audit: "Go by the text alone.",
};

let redoneId = null;

/** Which action is the last is settled only once those before have been saved. */
async function undo() {
  if (!state.last_action) return;
  const { again } = await send("POST", "undo", state.last_action.id);
  view.justUndid = state.undone.id;
  if (again.words) showWords(again.words);
  else if (again.in_audit && view.mode !== "review") await openAudit();
  else if (Number.isInteger(again.row)) await openDocument(again.row);
}

async function redo() {
  if (!state.undone) return;
  redoneId = state.undone.id;
  const { answered } = await send("POST", "redo", redoneId);
  if (answered.words) view.words = null;
  else if (view.mode === "audit") await openAudit();
}

const atMost = (parts, separator) => [
  ...parts.slice(0, MAX_NAMED).flatMap((part, at) => [at && separator, part].flat()),
  parts.length > MAX_NAMED && ` and ${parts.length - MAX_NAMED} more`,
];

/** The server sends each clause as a template, and the lists of names that fill it. */
function sentence(clauses, opening) {
  const bold = (name) => own(name, "b");
  const filled = ([template, ...lists]) =>
    template.split("{}").flatMap((text, at) => [text, ...atMost(lists[at]?.map(bold) ?? [], ", ")]);
  const [first, ...rest] = atMost(clauses.map(filled), "; ").filter(Boolean);
  return [opening ? opening + first : first[0].toUpperCase() + first.slice(1), ...rest];
}

function latestNews({ last_action: last, undone, classes }) {
  if (undone && (undone.id === view.justUndid || !last)) return sentence(undone.clauses, "Undid: ");
  if (last) return sentence(last.clauses, last.id === redoneId ? "Redid: " : "");
  return classes.length ? [HINTS[view.mode]] : [];
}

export function renderHistory() {
  const { last_action, undone, lost, words_file } = state;
  const [news, hides] = [latestNews(state), true];
  fill(
    "last-action",
    news.length && [
      quiet(...news),
      undone && keyButton("⇧U", "Redo", () => perform(redo, { hides })),
      last_action && keyButton("U", "Undo", () => perform(undo, { hides })),
    ],
  );
  const button = (text, step) => element("button", { onclick: () => perform(step) }, text);
  fill(
    "lost",
    lost.length && [
      element("p", {}, sentence(lost, `${words_file} no longer holds what you did here: `), "."),
      button("Put back", () => save({ kind: "put back" })),
      button("Keep the file", () => send("POST", "accept")),
    ],
  );
}
