// Builds and updates elements. Strings only ever become text nodes or attribute values, never markup.

const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const ESCAPES = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Spells out what would not show or would reorder the line, as the terminal output does. */
export function visible(text) {
  const spell = (unit) => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0");
  return String(text).replace(UNSEEN, (found) => ESCAPES[found] ?? found.split("").map(spell).join(""));
}

/** An element from "tag.class.class", optional attributes, and children. Null and false are left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(element.style, value);
    else if (value != null) element.setAttribute(name, visible(value));
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child instanceof Node ? child : visible(child));
  }
  return element;
}

/** Gives an element new children but keeps those that are unchanged, and with them focus, selection and scrolling. */
export function patch(parent, children) {
  const wanted = children.filter(Boolean);
  // A section that comes or goes must not replace those after it.
  const ids = new Set(wanted.map((next) => next.id));
  [...parent.children].filter((old) => old.id && !ids.has(old.id)).forEach((old) => old.remove());
  wanted.forEach((next, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(next);
    else if (old.id && old.id !== next.id) old.before(next);
    else if (old.isEqualNode(next)) return;
    else if (old instanceof Element && old.cloneNode().isEqualNode(next.cloneNode())) patch(old, [...next.childNodes]);
    else old.replaceWith(next);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}
