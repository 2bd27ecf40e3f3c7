// The pieces that the views share. The address after "#" is the page's whole state.
import { el } from "./dom.js";

export const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const href = (state) => "#" + new URLSearchParams(Object.entries(state).filter(([, value]) => value));

export const jobHref = (page, namespace, job) => href({ cluster: page.cluster, namespace, job });

export const nodeHref = (page, node) => href({ cluster: page.cluster, node });

/** A link to something with a name. If that does not fit on a line, it breaks between its words. */
export const link = (target, text) =>
  el("a", { href: target }, typeof text === "string" ? text.split(/(?<=[/_.])/).flatMap((word, i) => [i > 0 && el("wbr"), word]) : text);

export const isLive = (page) => page.freshness.state === "live";

export const isEnded = (page) => page.freshness.state === "ended";

/** Durations count to the time of the data, so that old data tells what was true then. */
export const dataTime = (page) => (page.freshness.asOf ? Date.parse(page.freshness.asOf) : Date.now());

export const number = (count) => count.toLocaleString("en-US");

export const shortId = (id) => id.replace(/^([0-9a-f]{8})(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/, "$1");

export function duration(millis) {
  const seconds = Math.max(0, Math.floor(millis / 1000));
  const pair = (large, small, size, step) => {
    const rest = Math.floor((seconds % size) / step);
    return Math.floor(seconds / size) + large + (rest > 0 ? rest + small : "");
  };
  if (seconds < 60) return seconds + "s";
  if (seconds < 3600) return pair("m", "s", 60, 1);
  return seconds < 86400 ? pair("h", "m", 3600, 60) : pair("d", "h", 86400, 3600);
}

/** A time in UTC, with its date unless that is the date of the data. */
export function clock(page, time) {
  if (time == null) return null;
  const [day, rest] = new Date(time).toISOString().split("T");
  const sameDay = new Date(dataTime(page)).toISOString().startsWith(day);
  return el("span.nowrap", (sameDay ? "" : day + " ") + rest.slice(0, 8));
}

// Every state has a sign of its own, so that colour only repeats it.
const MARKS = {
  running: ["✓", "good"], complete: ["■", "calm"], starting: ["▸", "warn"], queued: ["…", "warn"],
  degraded: ["▲", "warn"], "not scheduled": ["○", "bad"], failed: ["✕", "bad"], lost: ["↯", "bad"], unknown: ["?", "warn"],
  alerting: ["!", "bad"], "over-budget": ["✕", "bad"], "no-node": ["○", "warn"], pending: ["…", "calm"], ok: ["✓", "good"],
  overdue: ["◷", "warn"], "update-failed": ["↺", "warn"],
  succeeded: ["■", "calm"], cancelled: ["–", "calm"], stopped: ["–", "calm"], stopping: ["–", "calm"], killed: ["–", "calm"],
  ready: ["✓", "good"], down: ["✕", "bad"], disconnected: ["↯", "bad"], initializing: ["▸", "warn"],
  draining: ["▼", "warn"], ineligible: ["–", "calm"], healthy: ["✓", "good"], unhealthy: ["✕", "bad"],
  firing: ["!", "bad"], resolved: ["✓", "calm"], "not expected": ["–", "calm"], "not serving": ["△", "warn"],
  waiting: ["◷", "warn"], excused: ["…", "warn"], quiet: ["✓", "good"], off: ["–", "calm"],
  active: ["◆", "warn"], planned: ["◷", "calm"], ended: ["–", "calm"],
};

/** The scheduler's own words on a job on a node. */
const told = (row) =>
  [row.message, row.nextTry && `next try at ${row.nextTry.slice(0, 19).replace("T", " ")} UTC`].filter(Boolean).join(", ");

/** Why a job is not on a node or is down there, with the constraint or requirement behind that. */
export const why = (placed) =>
  [[placed.reason, placed.unmet].filter(Boolean).join(" "), told(placed)].filter(Boolean).join(", ") || null;

export const mark = (state) => MARKS[state] ?? ["·", "calm"];

export function badge(state, text = state, tone = mark(state)[1]) {
  return el("span.badge." + tone, el("b", { "aria-hidden": "true" }, mark(state)[0]), text);
}

const OUTCOMES = new Set(["succeeded", "complete", "failed", "lost", "killed", "cancelled"]);

/** Puts a state in the past tense while the data is not current. An outcome stays true. */
export const tensed = (page, text) => (isLive(page) || isEnded(page) || OUTCOMES.has(text) ? text : "was " + text);

/** The badge for how a job, node, task or device is. */
export const stateBadge = (page, state, text = state, tone) => badge(state, tensed(page, text), tone);

/** The records spell one status in the camel case of Nomad's UI. */
export const clientStatus = (status) => (status === "notScheduled" ? "not scheduled" : status);

export const standing = (placed) => (!placed.expected ? "not expected" : placed.idle ? "not serving" : clientStatus(placed.status));

export function placementMark(placed) {
  const [sign, tone] = mark(standing(placed));
  return [sign, placed.trouble && tone === "calm" ? "warn" : tone];
}

export function pager(name, slice, noun = "") {
  if (slice.total <= slice.size) return null;
  const page = slice.from / slice.size;
  const end = Math.min(slice.from + slice.size, slice.total);
  // An arrow at the end of the list stays focusable, so that reaching the end does not drop the focus.
  const step = (to, sign, label, possible) => el("a.step", {
    "data-key": `${label} ${name}`, "aria-label": `${label} ${name}`,
    ...(possible ? { href: href({ ...route(), [name]: to }) } : { role: "link", tabindex: 0, "aria-disabled": true }),
  }, sign);
  return el("span.pager",
    `${noun} ${number(slice.from + 1)}–${number(end)} of ${number(slice.total)}`,
    step(page - 1, "‹", "Previous", page > 0),
    step(page + 1, "›", "Next", end < slice.total));
}

export function section(id, title, controls, ...content) {
  return el("section", { id, tabindex: -1 }, el("div.head", el("h2", title), controls), content);
}

/** On a narrow screen each row becomes a card, so every cell carries its column's name. Keys tell the rows apart. */
export function table(header, rows, keys = []) {
  const label = (column) => (typeof header?.[column] === "string" ? header[column] : null);
  const cell = (content, column) => content == null || content === ""
    ? el("td.none.faint", "–")
    : el("td", { "data-label": label(column) }, content);
  return el("div.scroll", el(header ? "table.list" : "table",
    header && el("thead", el("tr", header.map((name) => el("th", name)))),
    el("tbody", rows.map((cells, i) => el("tr", { "data-row": keys[i] }, cells.map(cell))))));
}

/** A section with one page of a list, or nothing if the list is empty. The key follows a row as updates move it. */
export function listing(name, title, slice, header, cells, key) {
  return slice.total > 0 && section(name, title, pager(name, slice), table(header, slice.items.map(cells), slice.items.map(key)));
}

export const health = (page, device) => stateBadge(page, device.healthy == null ? "unknown" : device.healthy ? "healthy" : "unhealthy");
