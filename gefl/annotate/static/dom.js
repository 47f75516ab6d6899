// Elements are built from text nodes only, so nothing a user wrote is ever read as markup.

const LINE_PX = 30;

export const byId = (id) => document.getElementById(id);

/** `element("b.quiet", {title: "a hint"}, "text", child)`. Falsy children are left out. */
export function element(selector, { style = {}, ...properties }, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(style)) node.style.setProperty(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** Unchanged elements are left in place, with their focus, selection and scrolling. */
export const fill = (id, ...children) => patch(byId(id), children.flat().filter(Boolean));

function patch(parent, wanted) {
  const olds = [...parent.childNodes];
  wanted.forEach((node, at) => {
    if (!olds[at]) parent.append(node);
    else if (!olds[at].cloneNode().isEqualNode(node.cloneNode())) olds[at].replaceWith(node);
    else {
      olds[at].onclick = node.onclick;
      patch(olds[at], [...node.childNodes]);
    }
  });
  for (const old of olds.slice(wanted.length)) old.remove();
}

/** A user's text within a line, which keeps its own direction. */
export const own = (text, selector = "bdi") => element(selector, { dir: "auto" }, text);

/** A whole document in paragraphs, each with its own direction. `mark` can dress their text. */
export function prose(text, mark = (paragraph) => paragraph) {
  const paragraphs = element("div.prose", {});
  for (const paragraph of text.trim().split(/\n\s*\n/)) {
    paragraphs.append(element("p", { dir: "auto" }, mark(paragraph)));
  }
  return paragraphs;
}

export const quiet = (...children) => element("span.quiet", {}, ...children);

export const notice = (title, ...paragraphs) =>
  element(
    "div.notice",
    {},
    element("h2", {}, title),
    paragraphs.map((text) => element("p.quiet", {}, text)),
  );

export const meter = (share) =>
  element("div.meter", {}, element("div", { style: { width: `${100 * share}%` } }));

/** Whether the first line or so of an element is within the window. */
export function isInView(node) {
  const { top } = node.getBoundingClientRect();
  return top > -LINE_PX && top < innerHeight - LINE_PX;
}

export function showAlert(message) {
  if (byId("alert").textContent !== (message ?? "")) byId("alert").textContent = message;
  byId("alert").hidden = !message;
}

/**
 * Call `act` with the text of a form's box. The box is emptied at once and keeps the focus, for
 * whatever is typed next. It gets its text back if `act` fails, and Enter on nothing leaves it.
 */
export function onSubmit(id, act) {
  const input = byId(id).elements.text;
  byId(id).onsubmit = async (event) => {
    event.preventDefault();
    const text = input.value.trim();
    input.value = "";
    if (!text) return input.blur();
    input.focus();
    if (await act(text)) return;
    input.value ||= text;
    input.focus();
  };
}

export function showHeader(name, about) {
  document.title = `${name} · gefl`;
  byId("name").textContent = name;
  byId("about").textContent = about;
}
