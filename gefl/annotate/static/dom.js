// Elements are built from text nodes only, so nothing a user wrote is ever read as markup.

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

/** Unchanged content is left in place, with its focus, selection and scrolling. */
export function fill(id, ...children) {
  const [old, wanted] = [byId(id), children.flat().filter(Boolean)];
  const isSame = (node, at) => node.isEqualNode(old.childNodes[at]);
  if (wanted.length !== old.childNodes.length || !wanted.every(isSame)) {
    old.replaceChildren(...wanted);
  }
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

export function showAlert(message) {
  byId("alert").textContent = message ?? "";
  byId("alert").hidden = !message;
}

export function showHeader(name, about) {
  document.title = `${name} · gefl`;
  byId("name").textContent = name;
  byId("about").textContent = about;
}
