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
import { showTopics } from "./topics.js";
import { wireWordBox } from "./words.js";

const modeButtons = document.querySelectorAll("[data-mode]");
const downloadButtons = document.querySelectorAll("[data-download]");

let caughtUpWith = null;

function draw() {
  const isFirst = !document.body.className;
  document.body.className = view.mode;
  if (isFirst && !state.classes.length) {
    view.startsEmpty = true;
    showTopics();
    return byId("add-class").elements.text.focus();
  }
  const documents = [counted(state.documents, "document"), state.languages].filter(Boolean);
  showHeader(state.name, `${documents.join(" in ")} · saved in ${state.words_file}`);
  for (const button of modeButtons) button.ariaPressed = button.dataset.mode === view.mode;
  for (const button of downloadButtons)
    button.disabled = view.isDownloading || !state.classes.length;
  MODES[view.mode].render();
  renderChoices();
  renderHistory();
  renderFigures();
  renderList();
  renderClasses();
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

/** Whoever names the first classes has no need of the groups, and goes on to the words. */
async function addClasses(text) {
  await save({ kind: "class", text });
  if (view.startsEmpty && view.mode === "topics") view.mode = "words";
  view.startsEmpty = false;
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
onSubmit("add-class", (text) => perform(() => addClasses(text)));
for (const button of modeButtons) button.onclick = MODES[button.dataset.mode].enter;
for (const button of downloadButtons) button.onclick = () => saveFile(button);
byId("table-format").onchange = (event) => event.target.blur();
byId("warning-count").onclick = () => byId("warnings").scrollIntoView({ block: "center" });
byId("alert").onclick = () => showAlert(null);
follow(draw, catchUp);
