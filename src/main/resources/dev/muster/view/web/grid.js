// The grid of jobs by node.
import { el } from "./dom.js";
import { badge, isEnded, isLive, jobHref, link, mark, nodeHref, number, pager, placementMark, section, shortId, standing, why } from "./parts.js";

// Up to this many nodes, a cell has room for its words.
const WORDY_NODES = 6;

let chosen = null;

/** Picks the cell that is explained below the grid. Picking it again puts the explanation away. */
export function choose(key) {
  chosen = key === chosen ? null : key;
}

const keyOf = (placed) => encodeURIComponent(JSON.stringify([placed.namespace, placed.job, placed.node]));

const verdict = (placed) => standing(placed) + (why(placed) ? ` (${why(placed)})` : "");

function cell(placed, wordy) {
  if (!placed) return el("td.cell");
  const [sign, tone] = placementMark(placed);
  const words = `${placed.title} on ${placed.nodeName}: ${verdict(placed)}`;
  const key = keyOf(placed);
  return el("td.cell", el("button.mark." + tone, { "data-key": key, "aria-label": words, "aria-pressed": key === chosen, title: words },
    el("b", sign), wordy && el("span.words", why(placed) ?? standing(placed))));
}

function explanation(page, placed) {
  return placed && el("p.explanation", { id: "explanation", tabindex: -1 },
    link(jobHref(page, placed.namespace, placed.job), placed.title), " on ", link(nodeHref(page, placed.node), placed.nodeName),
    ": ", verdict(placed));
}

export function grid(page) {
  const { jobs, nodes, cells, nodeCounts } = page.data.grid;
  if (jobs.total === 0) return section("grid", "Jobs by node", null, el("p.empty", "No jobs are known."));
  const wordy = nodes.total <= WORDY_NODES;
  const column = (node) => el("th.node", { scope: "col" },
    el("a" + (node.trouble ? ".alarm" : ""), { href: nodeHref(page, node.node), title: `${node.name} ${node.state}` },
      node.trouble ? "✕ " : node.details?.draining ? "▼ " : "", shortId(node.name)));
  const windowed = nodes.total > nodes.size;
  const elsewhere = (count) => el("td.faint.nowrap", count > 0 && "+" + number(count));
  const hasRow = (placed) => placed && placed.reason !== "other-datacenter";
  const state = ({ condition }) => badge(condition, (isLive(page) || isEnded(page) ? "" : "was ") + condition);
  const row = (job, i) => el("tr", { "data-row": `${job.namespace}/${job.job}` },
    el("th.job", { scope: "row" }, el("div.about",
      el("div", link(jobHref(page, job.namespace, job.job), job.title), job.note && el("div.faint", job.note)),
      el("span", state(job)),
      el("span.nowrap", job.desired == null ? el("span.faint", "–") : `${number(job.available)}/${number(job.desired)}`))),
    cells[i].map((placed) => cell(placed, wordy)),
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
