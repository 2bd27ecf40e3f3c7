// Keeps the reader's place, which is the focus and the scrolling, across updates and in the browser's history.

const FOCUSABLE = "a, button, [tabindex]";
const main = document.getElementById("main");

/** Names a control by its section, its row and its target, which stay the same wherever an update moves it. */
function describe(element) {
  return {
    section: element.closest("[id]")?.id,
    row: element.closest("[data-row]")?.dataset.row,
    target: element.dataset.key ?? element.getAttribute("href"),
  };
}

/** Focuses that control, or its like in another row. If both have gone, the section takes the focus. */
function focus({ section, row, target }) {
  const scope = document.getElementById(section) ?? main;
  const alike = [...scope.querySelectorAll(FOCUSABLE)].filter((each) => target != null && describe(each).target === target);
  (alike.find((each) => describe(each).row === row) ?? alike[0] ?? scope).focus({ preventScroll: true });
}

/** Changes the page, and gives the focus back if the change took it. */
export function keepingFocus(change) {
  const focused = document.activeElement;
  const before = describe(focused);
  change();
  if (!focused.isConnected) focus(before);
}

// The browser would scroll before the view's data has come, while the page is still too short.
history.scrollRestoration = "manual";

const places = new Map();
let entry = null;
let arriving = false;

function currentPlace() {
  return {
    top: scrollY,
    sideways: [...main.querySelectorAll("section > .scroll")].map((box) => [box.parentElement.id, box.scrollLeft]),
    focused: main.contains(document.activeElement) ? describe(document.activeElement) : null,
  };
}

/** Notes the place in the entry of the history that was just left. Call it while that entry is still on the screen. */
export function leave() {
  if (entry !== null && !arriving) places.set(entry, currentPlace());
  if (!history.state) history.replaceState({ entry: Math.random() }, "");
  entry = history.state.entry;
  arriving = true;
}

/** After the first drawing of an entry, returns to its place. A new entry starts at the top if it is another view. */
export function arrive(anotherView) {
  if (!arriving) return;
  arriving = false;
  const place = places.get(entry);
  const typing = document.activeElement.matches("input");
  if (place) {
    scrollTo(0, place.top);
    place.sideways.forEach(([id, left]) => document.getElementById(id)?.querySelector(".scroll")?.scrollTo(left, 0));
    if (place.focused && !typing) focus(place.focused);
  } else if (anotherView) {
    scrollTo(0, 0);
    if (!typing) main.focus({ preventScroll: true });
  }
}

/** Goes to a part of the page. A plain link would replace the address, which holds the view. */
export function jumpTo(id) {
  const target = document.getElementById(id);
  target?.scrollIntoView();
  target?.focus({ preventScroll: true });
}
