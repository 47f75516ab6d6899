// Lists of documents. Clicking one brings it up for labelling.

import { classColour } from "../choices.js";
import { element, fill } from "../dom.js";
import { percent } from "../format.js";
import { removeButton } from "./classes.js";
import { askAboutDocument, showList, undo } from "./state.js";

export function renderDocuments(state, view) {
  const lists = {
    least_certain: ["Least certain", state.least_certain],
    samples: ["Sample", state.samples],
    labelled: [`Labelled by you (${state.labelled.length})`, state.labelled],
  };
  const shownList = view.list ?? (state.model ? "least_certain" : "samples");
  const tab = ([list, [title]]) =>
    element("button", { ariaPressed: list === shownList, onclick: () => showList(list) }, title);
  fill("document-tabs", Object.entries(lists).map(tab));

  const documents = lists[shownList][1];
  const names = state.classes.map(({ name }) => name);
  const empty = documents
    ? "None. Press D to label documents."
    : "These appear once there is a model.";
  fill(
    "document-list",
    documents?.length ? documents.map((each) => row(each, names)) : element("li.quiet", {}, empty),
  );
}

function row({ row, text, label, confidence, id }, names) {
  const style = names.includes(label) ? classColour(names.indexOf(label)) : {};
  return element(
    "li",
    {},
    element(
      "button.excerpt",
      { value: row, title: text, onclick: () => askAboutDocument(row) },
      text,
    ),
    label !== undefined &&
      element(
        "span.chip",
        { style },
        label || "no known word",
        id
          ? removeButton("Remove this label", () => undo(id), id)
          : confidence && ` ${percent(confidence)}`,
      ),
  );
}
