// The model's headline figures, what it is doing, and its warnings.

import { byId, element, fill } from "../dom.js";
import { counted, interval, percent } from "../format.js";
import { state, view } from "./state.js";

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

export function renderFigures() {
  const { model, audit, warnings } = state;
  const share = (name, caption) =>
    figure(
      caption,
      model && percent(model[name], 1),
      model && change(model[name], model.before?.[name], true),
    );
  const audited = view.mode !== "audit" && audit.report?.accuracy;
  fill(
    "figures",
    audited && figure(`accuracy by audit (${interval(audited)})`, percent(audited.estimate)),
    typeof model?.accuracy === "number" && share("accuracy", "match the file's labels"),
    share("coverage", "have a keyword"),
    figure("just changed class", model?.moved?.toLocaleString("en")),
  );
  const [title, detail] = status(state);
  fill("model-status", element("b", {}, title), element("span", {}, ` ${detail}`));
  const { waiting, answered, to_catch_up } = audit;
  const paused = `Only ${answered - waiting} of your ${answered} audit answers count for now.`;
  const notes = waiting ? [`${paused} Audit ${to_catch_up} more to use them all.`] : [];
  const items = [...notes, ...warnings].map((text) => element("li", {}, text));
  fill("warnings", items);
  // In a narrow window the warnings are far below the question.
  byId("warning-count").textContent = items.length ? `${counted(items.length, "warning")} ↓` : "";
}

const figure = (caption, value, difference) =>
  element("div", {}, element("b", {}, value ?? "–"), difference, element("small", {}, caption));

function status({ classes, model, is_refitting, is_embedding }) {
  if (is_embedding) {
    const meanwhile = view.isDownloading
      ? "Your download starts when that is done."
      : "Until then the model learns from words alone.";
    return ["Embedding the documents…", meanwhile];
  }
  if (is_refitting) return [model ? "Updating…" : "Training…", "You can go on."];
  if (!model) return ["No model yet.", classes.length ? "" : "Name some classes."];
  const encoder = model.encoder ? `the encoder ${model.encoder}` : "words alone, with no encoder";
  return [
    "Up to date.",
    `This is the model that you download. It uses ${encoder}.`,
  ];
}
