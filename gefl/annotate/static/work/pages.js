// Fetching the list of documents, a page at a time.

import { get } from "../api.js";
import { view } from "./state.js";

export const PAGE = 20;

export const rowsOn = (list, page) => list.rows.slice(page * PAGE, (page + 1) * PAGE);

/** `list`, turned to `page`, or to the page that has the document at `row`. */
export async function turned(list, { row, page = Math.floor(list.rows.indexOf(row) / PAGE) }) {
  page = page < 0 ? list.page : page;
  const query = [["search", view.selection.search], ...rowsOn(list, page).map((r) => ["row", r])];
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
