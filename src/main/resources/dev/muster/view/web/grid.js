// The grid of jobs by node.
import { el } from "./dom.js";
import { isLive, jobHref, link, mark, nodeHref, number, pager, placementMark, section, standing, stateBadge, tensed, why } from "./parts.js";

// Up to this many nodes, a cell has room for its words.
const WORDY_NODES = 6;

let chosen = null;

/** Picks the cell that is explained below the grid. Picking it again, or null, puts the explanation away. */
export function choose(key) {
  chosen = key === chosen ? null : key;
}

/** The request's parameters that keep this element's row and column on the grid's page. */
export function keeping(element) {
  if (!element?.closest("#grid")) return {};
  return { keepJob: element.closest("[data-row]")?.dataset.row ?? "", keepNode: element.closest("[data-node]")?.dataset.node ?? "" };
}

const keyOf = (placed) => encodeURIComponent(JSON.stringify([placed.namespace, placed.job, placed.node]));

const verdict = (page, placed) => tensed(page, standing(placed)) + (why(placed) ? ` (${why(placed)})` : "");

function cell(page, placed, wordy) {
  if (!placed) return el("td.cell");
  const [sign, tone] = placementMark(placed);
  const words = `${placed.title} on ${placed.nodeName}: ${verdict(page, placed)}`;
  const key = keyOf(placed);
  return el("td.cell", { "data-node": placed.node },
    el("button.mark." + tone, { "data-key": key, "aria-label": words, "aria-pressed": key === chosen, title: words },
      el("b", sign), wordy && el("span.words", why(placed) ?? tensed(page, standing(placed)))));
}

function explanation(page, placed) {
  return placed && el("p.explanation", { id: "explanation", tabindex: -1 },
    link(jobHref(page, placed.namespace, placed.job), placed.title), " on ", link(nodeHref(page, placed.node), placed.nodeName),
    ": ", verdict(page, placed));
}

export function grid(page) {
  const { jobs, nodes, headings, cells, nodeCounts } = page.data.grid;
  if (jobs.total === 0) return section("grid", "Jobs by node", null, el("p.empty", "No jobs are known."));
  const wordy = nodes.total <= WORDY_NODES;
  const column = (node, i) => el("th.node", { scope: "col", "data-node": node.node },
    el("a" + (node.trouble ? ".alarm" : ""),
      { href: nodeHref(page, node.node), title: `${node.name} ${node.state && tensed(page, node.state)}`, "aria-label": node.name },
      node.trouble ? "✕ " : node.details?.draining ? "▼ " : "", headings[i]));
  const windowed = nodes.total > nodes.size;
  const elsewhere = (count) => el("td.faint.nowrap", count > 0 && "+" + number(count));
  const hasRow = (placed) => placed && placed.reason !== "other-datacenter";
  const row = (job, i) => el("tr", { "data-row": `${job.namespace}/${job.job}` },
    el("th.job", { scope: "row" }, el("div.about",
      el("div", link(jobHref(page, job.namespace, job.job), job.title)),
      el("span", stateBadge(page, job.condition)),
      el("span.nowrap", job.desired == null ? el("span.faint", "–") : `${number(job.available)}/${number(job.desired)}`),
      job.note && el("div.note.faint", { title: job.note }, job.note))),
    cells[i].map((placed) => cell(page, placed, wordy)),
    windowed && elsewhere(nodeCounts[i] - cells[i].filter(hasRow).length));
  const filled = cells.flat().filter(Boolean);
  const shown = [...new Set(filled.map(standing))].sort();
  return section("grid", "Jobs by node, the worst first", [pager("jobs", jobs, "Jobs"), pager("nodes", nodes, "Nodes")],
    el("div.scroll", el("table.grid" + (wordy ? ".wordy" : ""),
      el("thead", el("tr",
        el("th.job", el("div.about", el("div", "Job"), el("span", isLive(page) ? "State" : "Last state"), el("span", "Available"))),
        nodes.items.map(column), windowed && el("th", "Other", el("br"), "nodes"))),
      el("tbody", jobs.items.map(row)))),
    el("p.legend", shown.map((each) => el("span", el("span.mark." + mark(each)[1], el("b", mark(each)[0])), each)),
      el("span.faint", "Blank: no task there. Select a cell for its reason.")),
    explanation(page, filled.find((placed) => keyOf(placed) === chosen)));
}
