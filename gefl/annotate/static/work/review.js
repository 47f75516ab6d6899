// Reviewing: one document with its label and the reasons for it, and the keys that correct it.

import { get } from "../api.js";
import { byId, element, fill, notice, own, prose, quiet } from "../dom.js";
import { percent } from "../format.js";
import { turned } from "./pages.js";
import { classChip, colourOf, marker, removeButton, reveal } from "./parts.js";
import { perform, redraw, save, state, view } from "./state.js";
import { askAboutWord } from "./words.js";

const MAX_PASSED_OVER = 0.2;

/** The rows answered since the list was chosen. */
const answeredRows = new Set();

export const fetchDocument = (row) => get("document", { row, search: view.selection.search });

export async function openDocument(row) {
  const [opened, list] = await Promise.all([
    row === undefined ? null : fetchDocument(row),
    turned(view.list, { row }),
  ]);
  // The ticks start from what is shown now, and a later model does not move them.
  const ticked = opened?.answer ?? opened?.predicted ?? [];
  Object.assign(view, { mode: "review", document: opened, list, ticked });
  redraw();
  scrollPane(byId("item"), byId("item").querySelector("mark.found"));
  const [line, lines] = [byId("document-list").querySelector(".open"), byId("document-list")];
  if (line) {
    const top = Math.max(lines.scrollTop, line.offsetTop + line.offsetHeight - lines.clientHeight);
    lines.scrollTop = Math.min(top, line.offsetTop);
  }
  if (!document.activeElement.matches("#selection > *")) reveal(byId("question"));
}

/** Scroll to the top, or as far as it takes to show `mark`. The window itself stays still. */
function scrollPane(pane, mark) {
  pane.scrollTop = 0;
  if (!mark || mark.getBoundingClientRect().bottom < pane.getBoundingClientRect().bottom) return;
  const windowTop = scrollY;
  mark.scrollIntoView({ block: "center" });
  scrollTo({ top: windowTop });
}

/** List other documents and, under review, open the first. */
export async function select(changes) {
  Object.assign(view.selection, changes);
  answeredRows.clear();
  view.list = await turned(await get("listing", view.selection), { page: 0 });
  byId("document-list").scrollTop = 0;
  if (view.mode === "review") await openDocument(view.list.rows[0]);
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

/**
 * Sampled labels also tell the model how large the classes are. That holds only for a user who
 * answers an unfiltered list in turn, and not for one who stops only at the errors.
 */
function sourceOf(row) {
  const { among, search, order } = view.selection;
  const isFair = among === "all" && !search.trim() && ["least certain", "random"].includes(order);
  const place = view.list.rows.indexOf(row);
  const passedOver = view.list.rows.slice(0, place).filter((above) => !answeredRows.has(above));
  return isFair && passedOver.length <= MAX_PASSED_OVER * place ? "sampled" : "picked";
}

export const reviewMode = {
  enter: () => review(),
  item: () => view.document,
  skipping: "Skip",
  render,

  async give(labels) {
    const { key, row } = view.document;
    await save({ kind: "document", key, labels, source: sourceOf(row) });
    if (labels) answeredRows.add(row);
    await move(1);
  },
};

function render() {
  if (!view.document) {
    fill("verdict");
    fill("item", notice("No documents here", "Choose others in the list, or search for less."));
    return;
  }
  const { text, found, reasons = [] } = view.document;
  const marks = (reason, side, name) => {
    const mark = { selector: `mark.${side}`, style: colourOf(name) };
    return reason[side].flatMap(({ forms }) => forms.map((form) => [form, mark]));
  };
  const words = [
    ...reasons.flatMap((reason) => marks(reason, "against", reason.rival)),
    ...reasons.flatMap((reason) => marks(reason, "for", reason.label)),
  ];
  fill("verdict", heading(view.document), reasons.map(forAndAgainst));
  fill("item", prose(text, marker(found, new Map(words))));
}

function heading({ row, key, name, answer, is_audited, predicted, confidence }) {
  const chips = (names) => (names.length ? names : ["no class"]).map((each) => classChip(each));
  const said = (who, ...what) => element("span.chips", {}, quiet(who), ...what);
  const place = view.list.rows.indexOf(row) + 1;
  return element(
    "div.heading",
    {},
    predicted &&
      said("Model", chips(predicted), predicted.length && element("b", {}, percent(confidence))),
    answer &&
      said(
        is_audited ? "You, in the audit" : "You",
        chips(answer),
        !is_audited && removeButton("Remove your label", () => removeLabel(key)),
      ),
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
