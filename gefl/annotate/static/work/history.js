// The last action with its undo, and the offer of what has gone missing from the words file.

import { element, fill, own, quiet } from "../dom.js";
import { keyButton } from "../keys.js";
import { openAudit } from "./audit.js";
import { openDocument } from "./review.js";
import { perform, save, send, state, view } from "./state.js";
import { showWords } from "./words.js";

const NAMED = 8;
const HINTS = {
  words: "Skip freely: a few clear words for each class beat many vague ones.",
  review: "If the label is wrong, press the right class's key.",
  audit: "Go by the text alone.",
};

/** Which action is the last is settled only once those before have been saved. */
async function undo() {
  const last = state.last_action.at(-1);
  if (!last) return;
  await send("DELETE", `actions/${encodeURIComponent(last.id)}`);
  const { words, row } = state.again;
  if (words) showWords(words);
  else if (last.kind === "audit" && view.mode !== "review") await openAudit();
  else if (["document", "audit"].includes(last.kind) && row !== null) await openDocument(row);
}

function listed(texts) {
  const named = texts
    .slice(0, NAMED)
    .flatMap((text, at) => [at && ", ", own(text || "no class", "b")]);
  return [...named, texts.length > NAMED && ` and ${texts.length - NAMED} more`];
}

function told(changes) {
  const { kind, item, label } = changes.at(-1);
  const [items, labels] = ["item", "label"].map((field) => listed(changes.map((c) => c[field])));
  const [it, its] = [listed([item]), listed([label])];
  if (changes.every(({ effect }) => effect === "repeat")) {
    return kind === "class" ? ["You already have ", items] : [its, " already has ", items];
  }
  if (["word", "class", "description"].includes(kind) && changes.some((c) => c.kind !== kind)) {
    return ["Put back ", items];
  }
  const subject = { word: items, document: "a document", audit: "an audited document" }[kind];
  if (subject)
    return label === null
      ? ["Skipped ", subject]
      : ["Saved ", subject, " as ", kind === "word" ? its : labels];
  return {
    class: ["Added ", items],
    description: [item ? "Described " : "Removed the description of ", its],
    "removed word": ["Removed ", it, " from ", its],
    "removed label": ["Removed the label of a document"],
    "removed class": ["Removed the class ", it, ", with its words and labels"],
    "renamed class": ["Renamed ", it, " to ", its],
    "merged class": ["Merged ", it, " into ", its],
  }[kind];
}

export function renderHistory() {
  const { last_action: changes, lost, words_file } = state;
  fill(
    "last-action",
    changes.length
      ? [quiet(...told(changes)), keyButton("U", "Undo", () => perform(undo, { hides: true }))]
      : state.classes.length && quiet(HINTS[view.mode]),
  );
  const settle = (text, put_back) =>
    element("button", { onclick: () => perform(() => save({ kind: "lost", put_back })) }, text);
  const name = ({ kind, item, label }) =>
    ({ class: `the class ${item}`, description: `the description of ${label}` })[kind] ?? item;
  fill(
    "lost",
    lost.length && [
      element(
        "p",
        {},
        `${words_file} no longer has `,
        listed(lost.map(name)),
        ", which you added here.",
      ),
      settle("Put back", true),
      settle("Leave out", false),
    ],
  );
}
