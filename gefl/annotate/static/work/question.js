// The word or document being asked about, the possible answers, and the last answer.

import { classButtons, keyButton } from "../choices.js";
import { byId, element, fill, notice, quiet } from "../dom.js";
import { counted } from "../format.js";
import { answer, askAboutWord, undo } from "./state.js";

export function renderQuestion(state, { kind, asked }) {
  const names = state.classes.map(({ name }) => name);
  byId("ask-word").ariaPressed = kind === "word";
  byId("ask-document").ariaPressed = kind === "document";
  if (!names.length) {
    const help =
      "Add two or more on the right. Then give each suggested word its class with one key.";
    fill("item", notice("Name your classes", help));
    fill("choices");
  } else if (!asked) {
    fill(
      "item",
      notice(`No ${kind}s left`, `You have answered every ${kind} there is to suggest.`),
    );
    fill("choices");
  } else {
    fill("item", kind === "word" ? wordInContext(asked) : wholeDocument(asked));
    fill(
      "choices",
      classButtons(names, answer),
      keyButton("S", "Skip", () => answer(null)),
    );
  }
  fill("last-answer", lastAnswer(state.last_answer));
}

function wordInContext({ item, documents, snippets, near }) {
  const found = documents ? `in ${counted(documents, "document")}` : "in no document";
  const nearWord = (word) => element("button.chip", { onclick: () => askAboutWord(word) }, word);
  return [
    element("div.heading", {}, element("h2", { dir: "auto" }, item), quiet(found)),
    ...snippets.map(snippet),
    near.length && element("div.chips", {}, quiet("Did you mean"), near.map(nearWord)),
  ];
}

const snippet = ([before, match, after]) =>
  element(
    "p.snippet",
    { dir: "auto", title: before + match + after },
    element("span", {}, before),
    element("mark", {}, match),
    element("span", {}, after),
  );

const wholeDocument = ({ name, text }) => [
  element("div.heading", {}, quiet(`Document ${name}`)),
  element("p.text", { dir: "auto" }, text),
];

function lastAnswer(last) {
  if (!last) return quiet("Skip freely: a few clear words for each class beat many vague ones.");
  const [item, label] = [last.item, last.label].map((text) => element("b", {}, text));
  const subject = last.kind === "document" ? "a document" : item;
  const told =
    {
      class: ["Added the class ", item],
      "removed word": ["Removed ", item, " from ", label],
    }[last.kind] ??
    (last.label === null ? ["Skipped ", subject] : ["Saved ", subject, " as ", label]);
  const button = keyButton("U", "Undo", () => undo(last.id));
  button.value = last.id; // tells it from the button of an answer that reads the same
  return [quiet(told), button];
}
