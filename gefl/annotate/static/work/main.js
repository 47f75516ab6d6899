// Work mode: draw the page whenever its state changes, and wire the controls that never do.

import { download } from "../api.js";
import { byId, onSubmit, showAlert, showHeader } from "../dom.js";
import { counted } from "../format.js";
import { listenForKeys } from "../keys.js";
import { MODES, renderChoices } from "./choices.js";
import { renderClasses } from "./classes.js";
import { renderFigures } from "./figures.js";
import { renderHistory } from "./history.js";
import { renderList, wireList } from "./list.js";
import { listAgain } from "./pages.js";
import { fetchDocument } from "./review.js";
import { classNames, follow, perform, redraw, save, state, view } from "./state.js";
import { wireWordBox } from "./words.js";

const modeButtons = document.querySelectorAll("[data-mode]");
const downloadButtons = document.querySelectorAll("[data-download]");

let caughtUpWith = null;

function draw() {
  const isFirst = !document.body.className;
  document.body.className = view.mode;
  showHeader(state.name, `${counted(state.documents, "document")} · saved in ${state.words_file}`);
  for (const button of modeButtons) button.ariaPressed = button.dataset.mode === view.mode;
  for (const button of downloadButtons)
    button.disabled = view.isDownloading || !state.classes.length;
  MODES[view.mode].render();
  renderChoices();
  renderHistory();
  renderFigures();
  renderList();
  renderClasses();
  if (isFirst && !state.classes.length) byId("add-class").elements.text.focus();
}

/** Fetch the list and the open document again after an action or a refit. */
async function catchUp(isUndisturbed) {
  const news = JSON.stringify([state.model?.version, state.last_action, classNames()]);
  if (news === caughtUpWith) return false;
  const isReviewing = view.mode === "review";
  if (view.selection.label && !classNames().includes(view.selection.label)) {
    Object.assign(view.selection, { among: "all", label: "" });
  }
  const [list, opened] = await Promise.all([
    listAgain({ keepsPlace: isReviewing }),
    isReviewing && view.document ? fetchDocument(view.document.row) : view.document,
  ]);
  if (!isUndisturbed()) return false;
  Object.assign(view, { list, document: opened });
  caughtUpWith = news;
  return true;
}

/** Labelling can go on while the model is finished. */
async function saveFile(button) {
  const name = button.dataset.download.replace("*", byId("table-format").value);
  view.isDownloading = true;
  redraw();
  await download(name).catch((error) => showAlert(error.message));
  view.isDownloading = false;
  redraw();
}

listenForKeys();
wireList();
wireWordBox();
onSubmit("add-class", (text) => perform(() => save({ kind: "class", text })));
for (const button of modeButtons) button.onclick = MODES[button.dataset.mode].enter;
for (const button of downloadButtons) button.onclick = () => saveFile(button);
byId("table-format").onchange = (event) => event.target.blur();
byId("warning-count").onclick = () => byId("warnings").scrollIntoView({ block: "center" });
byId("alert").onclick = () => showAlert(null);
follow(draw, catchUp);
