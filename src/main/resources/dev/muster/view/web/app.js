// Asks the server for the current view again and again, and says plainly when it cannot be trusted.
import { job, missing, node } from "./details.js";
import { el, patch, visible } from "./dom.js";
import { choose, keeping } from "./grid.js";
import { overview } from "./overview.js";
import { duration, href, isEnded, isLive, route } from "./parts.js";
import { arrive, attended, jumpTo, keepingPlace, leave } from "./place.js";

const VIEWS = { overview, job, node, missing };
const TITLES = {
  overview: ({ search }) => (search ? `Search ${search}` : "Overview"),
  job: ({ title }) => title,
  node: ({ summary }) => `Node ${summary.name}`,
  missing: ({ name }) => `Not found: ${name}`,
};
const POLL_MILLIS = 2000;
const ANSWER_TIMEOUT_MILLIS = 8000;
const TYPING_PAUSE_MILLIS = 150;

const part = (id) => document.getElementById(id);
let last = null;
let lastAnswered = 0;
let lastSubject = null;
let inContact = true;
let latestRequest = 0;
let timer;

function warning({ name, freshness }, several) {
  if (freshness.state === "live") return null;
  const text = (several ? `Cluster ${name}. ` : "") + freshness.text + ".";
  return freshness.state === "ended"
    ? el("p.notice", text, " This is not the present.")
    : el("p.warning", el("strong", "Not current. "), text);
}

function draw(page) {
  const several = page.clusters.length > 1;
  const open = page.clusters.reduce((sum, cluster) => sum + cluster.violations, 0);
  const current = inContact && page.clusters.every(({ freshness }) => ["live", "ended"].includes(freshness.state));
  const shown = page.data.kind === "cluster" ? null : page.cluster;
  const title = [TITLES[page.view](page.data), several && shown, "Muster"].filter(Boolean).join(" · ");
  document.title = (current ? "" : "NOT CURRENT · ") + (open > 0 ? `(${open}) ` : "") + visible(title);
  document.body.classList.toggle("stale", !isLive(page) && !isEnded(page));
  patch(part("clusters"), page.clusters.filter(({ name }) => name).map(({ name, violations }) =>
    el("a", { href: href({ cluster: name }), "aria-current": name === shown ? "page" : null },
      name, violations > 0 && el("span.count", violations))));
  patch(part("age"), [shown !== null && isLive(page) && el("span.badge.good", { title: page.freshness.text },
    el("b", "●"), `Live, ${duration(1000 * page.freshness.ageSeconds)} old`)]);
  patch(part("main"), VIEWS[page.view](page));
}

const warnNotCurrent = (why) => patch(part("warnings"), [el("p.warning", el("strong", "Not current. "), why)]);

function drawLast() {
  if (inContact) {
    patch(part("warnings"), last.clusters.map((cluster) => warning(cluster, last.clusters.length > 1)));
    draw(last);
    return;
  }
  const since = last ? ` The last answer came ${duration(Date.now() - lastAnswered)} ago.` : "";
  warnNotCurrent("This page cannot reach its server." + since);
  if (last) draw({ ...last, freshness: { ...last.freshness, state: "unknown", text: "" } });
  else document.title = "NOT CURRENT · Muster";
}

function render() {
  try {
    keepingPlace(drawLast);
  } catch (error) {
    // As when the server was upgraded under an open tab. The old view must not stay below a fresh "Live".
    reportError(error);
    warnNotCurrent("This page cannot show its server's answer. Reload it.");
    ["clusters", "age", "main"].forEach((id) => patch(part(id), []));
    document.title = "NOT CURRENT · Muster";
  }
  // A cell's explanation lies over the bottom of the screen, so what gets the focus must stop above it.
  document.documentElement.style.scrollPaddingBottom = (part("explanation")?.offsetHeight ?? 0) + 8 + "px";
}

/** Asks for the view in the address. An update of the same view adds what the server must keep in it. */
async function refresh(kept = {}) {
  clearTimeout(timer);
  const request = ++latestRequest;
  let page = null;
  try {
    const query = new URLSearchParams({ ...route(), ...kept });
    const response = await fetch("api/page?" + query, { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MILLIS) });
    if (response.ok) page = await response.json();
  } catch {
    // Shown below, as lost contact.
  }
  if (request !== latestRequest) return;
  timer = setTimeout(() => refresh(keeping(attended())), POLL_MILLIS);
  inContact = page !== null;
  if (page) [last, lastAnswered] = [page, Date.now()];
  render();
  if (page) {
    const subject = JSON.stringify(["cluster", "namespace", "job", "node", "q"].map((name) => route()[name]));
    arrive(lastSubject !== null && subject !== lastSubject);
    lastSubject = subject;
  }
}

function navigate() {
  leave();
  part("search").value = route().q ?? "";
  refresh();
}

part("search").addEventListener("input", ({ target }) => {
  const address = href({ cluster: last?.cluster, q: target.value });
  history[route().q ? "replaceState" : "pushState"](null, "", address);
  leave();
  latestRequest++;
  clearTimeout(timer);
  timer = setTimeout(refresh, TYPING_PAUSE_MILLIS);
});
addEventListener("click", (event) => {
  const jump = event.target.closest("[data-jump]");
  const cell = event.target.closest(".cell button");
  if (jump) {
    event.preventDefault();
    jumpTo(jump.dataset.jump);
  } else if (cell) {
    choose(cell.dataset.key);
    render();
    document.querySelector(".cell [aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== part("search")) {
    event.preventDefault();
    part("search").focus();
  } else if (event.key === "Escape" && part("explanation")) {
    choose(null);
    render();
  }
});
// Browsers leave a control where it is if any part of it shows, even when the job names or the explanation cover the rest.
addEventListener("keyup", ({ key, target }) => {
  if (key === "Tab" && target.closest("#grid tbody")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
});
// A tab in the background is not kept up to date, so what it shows on its return is not to be believed.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  if (Date.now() - lastAnswered > ANSWER_TIMEOUT_MILLIS) {
    inContact = false;
    render();
  }
  refresh();
});
// What is scrolled to must stop below the bars that stay at the top, whose height changes with the warnings.
const bars = [document.querySelector(".top"), part("warnings")];
const heights = new ResizeObserver(() => {
  document.documentElement.style.setProperty("--bars", Math.max(...bars.map((bar) => bar.offsetHeight)) + "px");
});
bars.forEach((bar) => heights.observe(bar));
// Unlike hashchange, popstate also comes between two entries that have the same address.
addEventListener("popstate", navigate);
navigate();
