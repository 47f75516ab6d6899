// Work mode: draw the page whenever its state changes, and wire the controls that never do.

import { listenForKeys } from "../choices.js";
import { byId, showHeader } from "../dom.js";
import { counted } from "../format.js";
import { renderClasses } from "./classes.js";
import { renderDocuments } from "./documents.js";
import { renderFigures } from "./figures.js";
import { renderQuestion } from "./question.js";
import { addClass, askAboutWord, askFor, follow, saveFile } from "./state.js";

const downloadButtons = document.querySelectorAll("[data-download]");

function render(state, view) {
  showHeader(state.name, `${counted(state.documents, "document")} · saved in ${state.words_file}`);
  for (const button of downloadButtons) button.disabled = view.isTraining || !state.classes.length;
  renderQuestion(state, view);
  renderFigures(state, view);
  setTimeout(() => {
    // the next word need not wait for the long lists
    renderDocuments(state, view);
    renderClasses(state);
  });
}

/** The keys go back to answering, unless `stay` says not yet or `act` fails. */
function onSubmit(id, act, stay = () => false) {
  const input = byId(id).elements.text;
  byId(id).addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = input.value;
    input.value = "";
    if (!stay()) input.blur();
    if (await act(text)) return;
    input.value ||= text;
    input.focus();
  });
}

listenForKeys();
onSubmit("find", askAboutWord);
onSubmit("add-class", addClass, () => !byId("classes").children.length);
byId("ask-word").onclick = () => askFor("word");
byId("ask-document").onclick = () => askFor("document");
for (const button of downloadButtons) button.onclick = () => saveFile(button.dataset.download);
follow(render);
