// The model's headline figures, and which model they are of.

import { element, fill, quiet } from "../dom.js";
import { percent } from "../format.js";
import { trainFullModel } from "./state.js";

/** In percentage points. `isScore` colours it, since more is then better. */
export function change(now, before, isScore = false) {
  const points = 100 * (now - (before ?? now));
  if (Math.abs(points) < 0.05) return null;
  const tone = isScore ? (points > 0 ? ".better" : ".worse") : "";
  return element(
    `span.change${tone}`,
    {},
    `${points > 0 ? "▲" : "▼"} ${Math.abs(points).toFixed(1)}`,
  );
}

export function renderFigures(state, view) {
  const { model } = state;
  const share = (name, caption) =>
    figure(
      caption,
      model && percent(model[name], 1),
      model && change(model[name], model.before?.[name], true),
    );
  fill(
    "figures",
    typeof model?.accuracy === "number" && share("accuracy", "accuracy"),
    share("coverage", "have a keyword"),
    figure("just changed class", model?.moved?.toLocaleString("en")),
  );
  fill("model-status", status(state, view));
}

const figure = (caption, value, difference) =>
  element("div", {}, element("b", {}, value ?? "–"), difference, element("small", {}, caption));

function status({ model, methods, is_refitting }, { isTraining }) {
  const line = (title, detail) => quiet(element("b", {}, title), " ", detail);
  if (isTraining) return line("Training the full model…", "You can go on labelling.");
  if (!model) {
    return is_refitting ? line("Fitting…") : line("No model yet.", "Give two classes a word each.");
  }
  if (model.is_full)
    return line("Full model.", `What gefl train gives (${methods.full}), and what you download.`);
  const caveat = `A quick fit (${methods.preview}). Downloads are of the full model (${methods.full}) and can differ.`;
  return [
    line(is_refitting ? "Updating…" : "Preview.", caveat),
    element("button", { onclick: trainFullModel }, "Show full model"),
  ];
}
