// Groups of similar documents, among all of them or within one class. A click makes one a class.

import { getSlowly } from "../api.js";
import { byId, element, fill, notice, own, quiet } from "../dom.js";
import { percent } from "../format.js";
import { reveal } from "./parts.js";
import { classNames, perform, redraw, save, state, view } from "./state.js";

/** The groups are found once and stay as they are, while the classes and the model change. */
let shown = { label: "", found: null, error: null };

/** `label` names the class to look inside, and is empty for all documents. */
export function showTopics(label = "") {
  const asked = (shown = { label, found: null, error: null });
  view.mode = "topics";
  redraw();
  byId("item").scrollTop = 0;
  if (state.classes.length) reveal(byId("question"));
  getSlowly("topics", { label })
    .then((found) => (asked.found = found))
    .catch((error) => (asked.error = error.message))
    .then(redraw);
}

export const topicsMode = {
  enter: () => perform(() => showTopics(), { hides: true }),
  item: () => null,
  render,
};

function render() {
  const { label, found, error } = shown;
  const title = state.classes.length
    ? ["Groups among ", label ? ["the documents of ", own(label)] : "all documents"].flat()
    : "Name your classes in the class box, or start from these groups";
  const again = () => perform(() => showTopics(label));
  fill(
    "verdict",
    element("div.heading", {}, element("b", {}, title)),
    found?.is_provisional &&
      element(
        "div.heading",
        {},
        quiet("These come from the words alone. The encoder will find better ones."),
        !state.is_embedding && element("button", { onclick: again }, "Group again"),
      ),
  );
  if (found) fill("item", element("ul.groups", {}, found.groups.map(group)));
  else fill("item", error ? notice("No groups", error) : notice("Finding groups…"));
}

function group({ name, share, words, typical }) {
  const isAdded = classNames().includes(name);
  const onclick = () => {
    view.startsEmpty = false;
    perform(() => save({ kind: "topic", name, words }));
  };
  const disabled = isAdded || !words.length;
  return element(
    "li",
    {},
    element(
      "div.heading",
      {},
      own(name, "h3"),
      quiet(percent(share)),
      element("button", { onclick, disabled }, isAdded ? "Added ✓" : "Make it a class"),
    ),
    element("div.chips", {}, words.map((word) => element("span.chip", {}, own(word)))),
    typical.map((text) => own(text, "p")),
  );
}
