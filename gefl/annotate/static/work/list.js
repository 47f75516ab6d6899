// The list of documents: which ones it holds, a page at a time.

import { get } from "../api.js";
import { byId, element, fill, own, quiet } from "../dom.js";
import { isComposing } from "../keys.js";
import { classChips, marker, removeButton } from "./parts.js";
import { openDocument, removeLabel } from "./review.js";
import { classNames, perform, state, view } from "./state.js";

const PAGE = 20;

const pageOf = (list, page) => list.rows.slice(page * PAGE, (page + 1) * PAGE);

/** `list`, turned to `page`, or to the one with the document at `row`. */
export async function turned(list, { row, page = Math.floor(list.rows.indexOf(row) / PAGE) }) {
  page = page < 0 ? list.page : page;
  const query = [["search", view.selection.search], ...pageOf(list, page).map((r) => ["row", r])];
  return { ...list, page, excerpts: query.length > 1 ? await get("excerpts", query) : [] };
}

/** Under review, the pages seen so far keep their order, so that no document moves or returns. */
export async function listAgain({ keepsPlace }) {
  const fresh = await get("listing", view.selection);
  const lastPage = Math.max(0, Math.ceil(fresh.rows.length / PAGE) - 1);
  if (!keepsPlace) return turned(fresh, { page: Math.min(view.list.page, lastPage) });
  const seen = view.list.rows.slice(0, (view.list.page + 1) * PAGE);
  const rows = [...new Set([...seen, ...fresh.rows])];
  const total = fresh.total + rows.length - fresh.rows.length;
  return turned({ total, rows }, { page: view.list.page });
}

/** List other documents and, under review, open the first. */
export async function select(changes) {
  Object.assign(view.selection, changes);
  view.list = await turned(await get("listing", view.selection), { page: 0 });
  byId("document-list").scrollTop = 0;
  if (view.mode === "review") await openDocument(view.list.rows[0]);
}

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
  const { row, key, text } = excerpt;
  const onclick = () => perform(() => openDocument(row), { hides: true });
  const isOpen = view.mode === "review" && row === view.document?.row;
  const remove = excerpt.own && removeButton("Remove this label", () => removeLabel(key));
  return element(
    isOpen ? "li.open" : "li",
    {},
    element("button.excerpt", { onclick }, own(marker(view.selection.search)(text || "(empty)"))),
    element("span.chips", {}, classChips(excerpt), remove),
  );
}

function pager({ total, rows, page }) {
  const turn = (step, text) => {
    const onclick = () =>
      perform(async () => {
        const wanted = view.list.page + step;
        if (wanted < 0 || !pageOf(view.list, wanted).length) return;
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
