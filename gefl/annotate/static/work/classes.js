// Each class with its predicted share, its keywords and the words that the model added.

import { byId, element, fill, meter, own, quiet } from "../dom.js";
import { percent } from "../format.js";
import { isComposing } from "../keys.js";
import { change } from "./figures.js";
import { colourOf, removeButton } from "./parts.js";
import { reviewClass } from "./review.js";
import { classNames, perform, save, state } from "./state.js";
import { showTopics } from "./topics.js";
import { askAboutWord } from "./words.js";

const entry = (figures, name) =>
  figures && Object.hasOwn(figures.classes, name) ? figures.classes[name] : null;

export function renderClasses() {
  const { classes, model } = state;
  const rows = classes.map(({ name, description, keywords }) => {
    const [now, before] = [entry(model, name), entry(model?.before, name)];
    return element(
      "li",
      { style: colourOf(name) },
      heading(name, description, now, before),
      meter(now?.share ?? 0),
      description && own(description, "p.description"),
      element(
        "div.chips",
        {},
        keywords.length ? keywords.map((each) => keyword(each, name)) : quiet(wordless(now)),
        now?.learned.length && element("i.quiet", {}, "learned:"),
        now?.learned.map((word) => learned(word, before && !before.learned.includes(word))),
      ),
    );
  });
  fill("classes", rows);
}

const wordless = (now) =>
  now?.is_catch_all
    ? "With no words or description, it takes whatever fits no other class."
    : "No words yet.";

const heading = (name, description, now, before) =>
  element(
    "div.heading",
    {},
    element(
      "h3",
      {},
      element(
        "button",
        { title: "Review its documents", onclick: () => reviewClass(name) },
        own(name),
      ),
    ),
    element(
      "button.edit",
      {
        title: "Describe, rename, merge or remove",
        ariaLabel: `Edit ${name}`,
        onclick: () => editClass(name, description),
      },
      "Edit",
    ),
    now &&
      element(
        "button.edit",
        {
          title: "Look for groups within this class",
          ariaLabel: `Topics within ${name}`,
          onclick: () => perform(() => showTopics(name), { hides: true }),
        },
        "Topics",
      ),
    element("small", {}, now?.coverage && `keywords in ${percent(now.coverage)}`),
    now && change(now.share, before?.share),
    now && element("b", { title: "Predicted share of the documents" }, percent(now.share)),
  );

const keyword = ({ word, negative }, label) =>
  element(
    "span.chip",
    { title: word },
    negative && element("i", {}, "not "),
    own(word),
    removeButton(`Remove ${word}`, () =>
      perform(() => save({ kind: "removed word", word, label })),
    ),
  );

const learned = (word, isNew) =>
  element(
    `button.chip.learned${isNew ? ".new" : ""}`,
    { title: "Learned by the model. Click to label it.", onclick: () => askAboutWord(word) },
    own(word),
  );

/** In a dialog, where no refit can disturb the typing. */
function editClass(label, described) {
  const [dialog, form] = [byId("class-editor"), byId("edit-class")];
  const { title, description, into } = form.elements;
  const others = classNames().filter((name) => name !== label);
  const options = others.map((value) => element("option", { value }, value));
  into.replaceChildren(element("option", { value: "" }, "No other class"), ...options);
  byId("no-encoder").hidden = state.has_encoder;
  byId("merging").hidden = !others.length;
  [title.value, description.value, title.disabled] = [label, described, false];
  into.onchange = () => (title.disabled = Boolean(into.value));

  const onError = (message) => (byId("class-error").textContent = message);
  const finish = async (action) => {
    if (await perform(() => save({ label, ...action }), { onError })) dialog.close();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    finish({
      kind: "edited class",
      // A field that was not touched is not sent, since another tab may have changed it.
      name: into.value || (title.value === label ? null : title.value),
      description: description.value === described ? null : description.value,
    });
  };
  description.onkeydown = (event) => {
    if (event.key !== "Enter" || isComposing(event)) return;
    event.preventDefault();
    form.requestSubmit();
  };
  byId("remove-class").onclick = () => finish({ kind: "removed class" });
  byId("cancel-class").onclick = () => dialog.close();
  onError("");
  dialog.showModal();
}
