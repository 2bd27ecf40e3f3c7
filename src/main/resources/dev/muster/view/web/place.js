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

// A page that nobody has touched for this long is on display, and new trouble at its top must not be scrolled away.
const ATTENTION_MILLIS = 30_000;
const LANDMARKS = "[data-row], section > .head";

let lastTouched = -Infinity;
let mouse = null;
for (const type of ["pointermove", "pointerdown", "keydown", "focusin"]) {
  addEventListener(type, (event) => {
    lastTouched = Date.now();
    if (type !== "focusin") mouse = event.pointerType === "mouse" ? [event.clientX, event.clientY] : null;
  });
}

const attentive = () => Date.now() - lastTouched < ATTENTION_MILLIS;

function inView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** What the reader is at: the row under the mouse, or else the control that has the focus, or the selected cell. */
export function attended() {
  const pointed = mouse && attentive() ? document.elementFromPoint(...mouse) : null;
  const control = document.activeElement.matches("a, button") ? document.activeElement : null;
  return [pointed?.closest("[data-row]") && pointed, control, main.querySelector("[aria-pressed=true]")]
    .find((element) => element && main.contains(element) && inView(element));
}

const nameOf = (landmark) => JSON.stringify([describe(landmark).section, describe(landmark).row]);

/** The height on the screen of each landmark that is to stay there: the reader's row, or else all that are in view. */
function anchors() {
  if (arriving || (scrollY === 0 && !(attentive() && attended()))) return new Map();
  const own = attended()?.closest(LANDMARKS);
  const landmarks = own ? [own] : [...main.querySelectorAll(LANDMARKS)].filter(inView);
  return new Map(landmarks.map((landmark) => [nameOf(landmark), landmark.getBoundingClientRect().top]));
}

/**
 * Scrolls by as much as the anchors have moved. The median ignores a few rows that were sorted elsewhere. The browser's
 * own scroll anchoring follows elements, which an update fills with other rows.
 */
function follow(before) {
  const moves = [...main.querySelectorAll(LANDMARKS)].filter((landmark) => before.has(nameOf(landmark)))
    .map((landmark) => landmark.getBoundingClientRect().top - before.get(nameOf(landmark)))
    .sort((a, b) => a - b);
  const move = moves[moves.length >> 1] ?? 0;
  if (Math.abs(move) < 1) return;
  document.body.style.minHeight = scrollY + move + innerHeight + "px";
  scrollBy(0, move);
}

/** Changes the page, leaves what the reader is at where it was on the screen, and gives the focus back if it was taken. */
export function keepingPlace(change) {
  const focused = document.activeElement;
  const [before, left, touched, heights] = [describe(focused), focused.getBoundingClientRect().left, lastTouched, anchors()];
  change();
  if (!focused.isConnected) focus(before);
  lastTouched = touched;
  follow(heights);
  if (!arriving) document.activeElement.closest(".scroll")?.scrollBy(document.activeElement.getBoundingClientRect().left - left, 0);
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
  document.body.style.minHeight = "";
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
