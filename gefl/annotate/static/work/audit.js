// The audit: random documents without the model's answers, and what the user's answers show.

import { get } from "../api.js";
import { byId, element, fill, meter, notice, own, prose, quiet } from "../dom.js";
import { counted, interval, percent } from "../format.js";
import { colourOf, reveal } from "./parts.js";
import { perform, redraw, save, state, view } from "./state.js";

const USUAL_SIZE = 100;

export async function openAudit() {
  const { row } = state.audit;
  const asked = row === null ? null : await get("document", { row, blind: true });
  Object.assign(view, { mode: "audit", document: asked, ticked: [] });
  redraw();
  byId("item").scrollTop = 0;
  reveal(byId("question"));
}

export const auditMode = {
  enter: () => perform(openAudit, { hides: true }),
  item: () => view.document,
  skipping: "Cannot tell",
  render,

  async give(labels) {
    await save({ kind: "document", key: view.document.key, labels, source: "audit" });
    await openAudit();
  },
};

function render() {
  fill("audit", findings(state.audit));
  if (!view.document) {
    fill("verdict");
    fill("item", notice("Nothing left to audit", "Every document has an answer."));
    return;
  }
  const question = state.multi_label ? "Which classes apply?" : "Which class is this?";
  const name = element("span.buttons.quiet", {}, "Document", own(view.document.name));
  fill("verdict", element("div.heading", {}, element("b", {}, question), name));
  fill("item", prose(view.document.text));
}

/** What has become of the answers that the figures do not use. */
const remarks = ({ skipped, unusable, waiting, to_catch_up }) => [
  waiting &&
    `The figures leave out ${waiting} of your answers for now, because documents that are new ` +
      `or lost their label belong in the sample. Audit ${to_catch_up} more, and all count again.`,
  unusable && `The figures leave out ${unusable} whose document or class is gone.`,
  skipped && `The figures leave out the ${skipped} that you skipped.`,
];

function findings({ answered, needed, report }) {
  const waiting = state.model
    ? `Figures appear after ${needed} answers.`
    : "There is no model yet.";
  return [
    element(
      "div",
      {},
      element("h3", {}, `${counted(answered, "document")} audited`),
      meter(Math.min(1, answered / USUAL_SIZE)),
      element(
        "p.quiet",
        {},
        "They are drawn at random, the model's labels are hidden, and your answers are never " +
          `trained on. With ${USUAL_SIZE}, accuracy is known to about 10 points at worst.`,
      ),
      remarks(state.audit).map((text) => text && element("p", {}, text)),
    ),
    ...(report ? estimates(report) : [element("p.quiet", {}, waiting)]),
  ];
}

function estimates({ accuracy, micro_f1, shares, confusions }) {
  const section = (title, ...rows) => element("div", {}, element("h3", {}, title), ...rows);
  const confusion = ({ true: truth, predicted, audited }) =>
    element("p.line", {}, quiet(own(truth), " taken for ", own(predicted)), `${audited}×`);
  return [
    section(
      "With 95% intervals",
      estimate(micro_f1 ? "All labels right" : "Accuracy", accuracy),
      micro_f1 && estimate("Single labels right (micro-F1)", micro_f1),
    ),
    section(
      "True shares",
      Object.entries(shares).map(([name, share]) => estimate(name, share, colourOf(name))),
    ),
    confusions.length && section("Commonest mistakes", confusions.map(confusion)),
  ];
}

function estimate(name, figure, style = {}) {
  const place = (share) => `${100 * share}%`;
  const span = { "--low": place(figure.low), "--high": place(figure.high) };
  const number = element("b", {}, percent(figure.estimate));
  return element(
    "div.estimate",
    { style },
    element("p.line", {}, own(name), element("span", {}, number, " ", quiet(interval(figure)))),
    element("div.interval", { style: { ...span, "--at": place(figure.estimate) } }),
  );
}
