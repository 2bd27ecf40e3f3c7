// Asks the server for the current view again and again, and says plainly when it cannot be trusted.
import { job, missing, node } from "./details.js";
import { el, patch } from "./dom.js";
import { overview } from "./overview.js";
import { duration, href, isEnded, isLive, route } from "./parts.js";

const VIEWS = { overview, job, node, missing };
const POLL_MILLIS = 2000;
const ANSWER_TIMEOUT_MILLIS = 8000;
const TYPING_PAUSE_MILLIS = 150;

const part = (id) => document.getElementById(id);
let last = null;
let lastAnswered = 0;
let latestRequest = 0;
let timer;

function warning({ name, freshness }, several) {
  if (freshness.state === "live") return null;
  const text = (several ? `Cluster ${name}. ` : "") + freshness.text + ".";
  return freshness.state === "ended"
    ? el("p.notice", text, " This is not the present.")
    : el("p.warning", el("strong", "Not current. "), text);
}

function render(page) {
  const several = page.clusters.length > 1;
  const open = page.clusters.reduce((sum, cluster) => sum + cluster.violations, 0);
  const current = page.clusters.every(({ freshness }) => ["live", "ended"].includes(freshness.state));
  document.title = (current ? "" : "NOT CURRENT · ") + (open > 0 ? `(${open}) ` : "") + "Muster";
  document.body.classList.toggle("stale", !isLive(page) && !isEnded(page));
  patch(part("clusters"), page.clusters.map(({ name, violations }) =>
    el("a", { href: href({ cluster: name }), "aria-current": name === page.cluster ? "page" : null },
      name, several && violations > 0 && el("span.count", violations))));
  patch(part("age"), [isLive(page) && el("span.badge.good", { title: page.freshness.text },
    el("b", "●"), `Live, ${duration(1000 * page.freshness.ageSeconds)} old`)]);
  patch(part("warnings"), page.clusters.map((cluster) => warning(cluster, several)));
  patch(part("main"), VIEWS[page.view](page));
}

function renderLostContact() {
  const since = last ? ` The last answer came ${duration(Date.now() - lastAnswered)} ago.` : "";
  const freshness = { ...last?.freshness, state: "unknown", text: "" };
  if (last) render({ ...last, freshness });
  document.title = "NOT CURRENT · Muster";
  patch(part("warnings"), [el("p.warning", el("strong", "Not current. "), "This page cannot reach its server." + since)]);
}

async function refresh() {
  clearTimeout(timer);
  const request = ++latestRequest;
  let page = null;
  try {
    const response = await fetch("api/page?" + new URLSearchParams(route()), { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MILLIS) });
    if (response.ok) page = await response.json();
  } catch {
    // Shown below, as lost contact.
  }
  if (request !== latestRequest) return;
  timer = setTimeout(refresh, POLL_MILLIS);
  if (page) {
    [last, lastAnswered] = [page, Date.now()];
    render(page);
  } else {
    renderLostContact();
  }
}

function navigate(event) {
  const subject = (url) => ["cluster", "namespace", "job", "node"].map((name) => new URLSearchParams(url.split("#")[1]).get(name)).join();
  if (event && subject(event.oldURL) !== subject(event.newURL)) scrollTo(0, 0);
  part("search").value = route().q ?? "";
  refresh();
}

part("search").addEventListener("input", ({ target }) => {
  const address = href({ cluster: last?.cluster, q: target.value });
  history[route().q ? "replaceState" : "pushState"](null, "", address);
  latestRequest++;
  clearTimeout(timer);
  timer = setTimeout(refresh, TYPING_PAUSE_MILLIS);
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== part("search")) {
    event.preventDefault();
    part("search").focus();
  }
});
// A tab in the background is not kept up to date, so what it shows on its return is not to be believed.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  if (Date.now() - lastAnswered > ANSWER_TIMEOUT_MILLIS) renderLostContact();
  refresh();
});
addEventListener("hashchange", navigate);
navigate();
