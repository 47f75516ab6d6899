// Reviewing: one document with its label and the reasons for it, and the keys that correct it.

import { get } from "../api.js";
import { byId, element, fill, notice, own, prose, quiet } from "../dom.js";
import { percent } from "../format.js";
import { select, turned } from "./list.js";
import { classChip, colourOf, marker, removeButton, reveal } from "./parts.js";
import { classNames, perform, redraw, save, state, view } from "./state.js";
import { askAboutWord } from "./words.js";

export async function openDocument(row) {
  const [opened, list] = await Promise.all([
    row === undefined ? null : get("document", { row }),
    turned(view.list, { row }),
  ]);
  Object.assign(view, { mode: "review", document: opened, list });
  redraw();
  byId("item").scrollTop = 0;
  const [line, lines] = [byId("document-list").querySelector(".open"), byId("document-list")];
  if (line) {
    const top = Math.max(lines.scrollTop, line.offsetTop + line.offsetHeight - lines.clientHeight);
    lines.scrollTop = Math.min(top, line.offsetTop);
  }
  if (!document.activeElement.matches("#selection > *")) reveal(byId("question"));
}

function review(selection = {}) {
  const step = () => {
    view.mode = "review";
    if ("search" in selection) byId("selection").elements.search.value = selection.search;
    return select(selection);
  };
  perform(step, { hides: true });
}

/** Shuffled, the first few documents are a fair sample of the class. */
export const reviewClass = (label) =>
  review({ among: "class", label, search: "", order: "random" });

export const removeLabel = (key) => perform(() => save({ kind: "removed label", key }));

/** At either end of the list, the document stays. */
function move(step) {
  const { rows } = view.list;
  return openDocument(rows[rows.indexOf(view.document.row) + step] ?? view.document.row);
}

const label = (labels) => save({ kind: "document", key: view.document.key, labels });

export const reviewMode = {
  enter: () => review(),
  item: () => view.document,
  skipping: "Skip",
  render,

  async give(labels) {
    await label(labels);
    await move(1);
  },

  async tick(labels) {
    await label(labels);
    view.document = await get("document", { row: view.document.row });
  },

  ticked() {
    const { audited, own, predicted } = view.document;
    return (audited ?? own ?? predicted ?? []).filter((name) => classNames().includes(name));
  },
};

function render() {
  if (!view.document) {
    fill("verdict");
    fill("item", notice("No documents here", "Choose others in the list, or search for less."));
    return;
  }
  const { text, reasons = [] } = view.document;
  const marks = (reason, side, name) => {
    const mark = { selector: `mark.${side}`, style: colourOf(name) };
    return reason[side].flatMap(({ forms }) => forms.map((form) => [form, mark]));
  };
  const words = [
    ...reasons.flatMap((reason) => marks(reason, "against", reason.rival)),
    ...reasons.flatMap((reason) => marks(reason, "for", reason.label)),
  ];
  fill("verdict", heading(view.document), reasons.map(forAndAgainst));
  fill("item", prose(text, marker(view.selection.search, new Map(words))));
}

function heading({ row, key, name, own: given, audited, predicted, confidence }) {
  const chips = (names) => (names.length ? names : ["no class"]).map((each) => classChip(each));
  const said = (who, ...what) => element("span.chips", {}, quiet(who), ...what);
  const place = view.list.rows.indexOf(row) + 1;
  return element(
    "div.heading",
    {},
    predicted &&
      said("Model", chips(predicted), predicted.length && element("b", {}, percent(confidence))),
    given &&
      said(
        "You",
        chips(given),
        removeButton("Remove your label", () => removeLabel(key)),
      ),
    audited && said("You, in the audit", chips(audited)),
    element(
      "span.buttons",
      {},
      quiet(
        "Document ",
        own(name),
        place && ` · ${place} of ${view.list.total.toLocaleString("en")}`,
      ),
      arrow("←", "Previous document", -1),
      arrow("→", "Next document", 1),
    ),
  );
}

function arrow(key, title, step) {
  const onclick = () => perform(() => move(step), { hides: true });
  const button = element(
    "button.arrow",
    { title, ariaLabel: title, onclick },
    element("kbd", {}, key),
  );
  button.dataset.repeats = "";
  return button;
}

function forAndAgainst({ label, rival, for: supporting, against }) {
  const side = (caption, words, name) =>
    words.length &&
    element("div.chips", { style: colourOf(name) }, quiet(caption), words.map(evidence));
  return element(
    "div.reasons",
    {},
    side(rival ? "For" : ["For ", own(label)], supporting, label),
    side(rival ? ["Against (", own(rival), ")"] : "Against", against, rival),
  );
}

function evidence({ term, weight, is_keyword }) {
  const title = `${Math.abs(weight).toFixed(2)} in log odds`;
  if (term === null) {
    const about = `What the encoder reads in the text as a whole: ${title}`;
    return element("i.chip", { title: about }, "overall meaning");
  }
  return is_keyword
    ? element("span.chip", { title: `A keyword: ${title}` }, own(term))
    : element("button.chip.learned.new", { title, onclick: () => askAboutWord(term) }, own(term));
}
