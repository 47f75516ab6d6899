// The list of documents: which ones it holds, a page at a time.

import { byId, element, fill, own, quiet } from "../dom.js";
import { isComposing } from "../keys.js";
import { PAGE, rowsOn, turned } from "./pages.js";
import { classChips, marker, removeButton } from "./parts.js";
import { openDocument, removeLabel, select } from "./review.js";
import { classNames, perform, state, view } from "./state.js";

export function wireList() {
  const { search, among, order } = byId("selection").elements;
  const choose = (changes) => perform(() => select(changes), { hides: true });
  let timer;
  const find = () => {
    clearTimeout(timer);
    if (search.value !== view.selection.search) choose({ search: search.value });
  };
  search.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(find, 200);
  };
  search.onkeydown = (event) => {
    if (event.key !== "Enter" || isComposing(event)) return;
    find();
    search.blur();
  };
  byId("selection").onsubmit = (event) => event.preventDefault();
  among.onchange = () => choose(JSON.parse(among.value)).then(() => among.blur());
  order.onchange = () => choose({ order: order.value }).then(() => order.blur());
}

export function renderList() {
  const { among, label, order } = view.selection;
  const value = (among, label = "") => JSON.stringify({ among, label });
  const option = (text, ...choice) => element("option", { value: value(...choice) }, text);
  fill(
    "among",
    option("All documents", "all"),
    [...new Set([...classNames(), label])].map((name) => name && option(name, "class", name)),
    option(`Labelled by you (${state.labelled})`, "labelled"),
    option("With no class", "unplaced"),
  );
  byId("among").value = value(among, label);
  byId("selection").elements.order.value = order;
  const { excerpts } = view.list;
  fill("document-list", excerpts.length ? excerpts.map(line) : element("li.quiet", {}, "None."));
  fill("pager", pager(view.list));
}

function line(excerpt) {
  const { row, key, text, found, answer, is_audited } = excerpt;
  const onclick = () => perform(() => openDocument(row), { hides: true });
  const isOpen = view.mode === "review" && row === view.document?.row;
  const remove =
    answer && !is_audited && removeButton("Remove this label", () => removeLabel(key));
  return element(
    isOpen ? "li.open" : "li",
    {},
    element("button.excerpt", { onclick }, own(marker(found)(text || "(empty)"))),
    element("span.chips", {}, classChips(excerpt), remove),
  );
}

function pager({ total, rows, page }) {
  const turn = (step, text) => {
    const onclick = () =>
      perform(async () => {
        const wanted = view.list.page + step;
        if (wanted < 0 || !rowsOn(view.list, wanted).length) return;
        view.list = await turned(view.list, { page: wanted });
        byId("document-list").scrollTop = 0;
      });
    const disabled = page + step < 0 || (page + step) * PAGE >= rows.length;
    const button = element("button", { onclick, disabled, title: `${text} page` }, text);
    button.dataset.repeats = "";
    return button;
  };
  const [first, last] = [page * PAGE + 1, Math.min(rows.length, (page + 1) * PAGE)];
  const range = `${first}–${last} of ${total.toLocaleString("en")}`;
  const isCutOff = last === rows.length && total > last;
  return [
    quiet(total ? range + (isCutOff ? ". Search to reach the rest." : "") : "0 documents"),
    element("span.buttons", {}, turn(-1, "Previous"), turn(1, "Next")),
  ];
}
