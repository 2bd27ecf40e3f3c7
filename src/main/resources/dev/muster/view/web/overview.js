// A whole cluster: the counts, what is wrong, and the job-by-node grid.
import { el } from "./dom.js";
import { timeline, violations } from "./episodes.js";
import { badge, clock, href, isEnded, isLive, jobHref, link, listing, mark, nodeHref, number, pager, placementMark, route, section, shortId, standing, why } from "./parts.js";

// Up to this many nodes, a cell has room for its words.
const WORDY_NODES = 6;

function tile(page, noun, counts, label) {
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const known = total > 0 || isLive(page) || isEnded(page);
  return el("div.tile",
    el("div", el("span.figure", known ? number(total) : "?"), " " + noun + (total === 1 ? "" : "s"),
      !isLive(page) && el("span.faint", isEnded(page) ? " at the end" : total > 0 ? ", last known" : "")),
    el("div.badges", counts.map(([kind, count]) => 
      link(href({ cluster: page.cluster, q: kind }), badge(label ?? kind, `${number(count)} ${kind}`)))));
}

function cell(page, placed, wordy) {
  if (!placed) return el("td.cell");
  const [sign, tone] = placementMark(placed);
  const state = standing(placed);
  const words = `${placed.title} on ${placed.nodeName}: ${state}` + (placed.reason ? ` (${why(placed)})` : "");
  return el("td.cell", el("a.mark." + tone, { href: nodeHref(page, placed.node), "aria-label": words, "data-words": words },
    el("b", sign), wordy && (placed.reason ?? state)));
}

function grid(page) {
  const { jobs, nodes, cells, nodeCounts } = page.data.grid;
  if (jobs.total === 0) {
    return section("grid", "Jobs by node", null, el("p.empty", route().q ? "No job matches the search." : "No jobs are known."));
  }
  const wordy = nodes.total <= WORDY_NODES;
  const column = (node) => el("th.node", { scope: "col" },
    el("a" + (node.trouble ? ".alarm" : ""), { href: nodeHref(page, node.node), title: `${node.name} ${node.state}` },
      node.trouble ? "✕ " : node.details?.draining ? "▼ " : "", shortId(node.name)));
  const windowed = nodes.total > nodes.size;
  const elsewhere = (count) => el("td.faint.nowrap", count > 0 && "+" + number(count));
  const row = (job, i) => el("tr",
    el("th.job", { scope: "row" }, link(jobHref(page, job.namespace, job.job), job.title), job.note && el("div.faint", job.note)),
    el("td", badge(job.condition)),
    el("td.nowrap", job.desired == null ? el("span.faint", "–") : `${number(job.available)}/${number(job.desired)}`),
    cells[i].map((placed) => cell(page, placed, wordy)),
    windowed && elsewhere(nodeCounts[i] - cells[i].filter(Boolean).length));
  const shown = new Set(cells.flat().filter(Boolean).map(standing));
  return section("grid", "Jobs by node, the worst first", [pager("jobs", jobs, "Jobs"), pager("nodes", nodes, "Nodes")],
    el("div.scroll", el("table.grid" + (wordy ? ".wordy" : ""),
      el("thead", el("tr", el("th", "Job"), el("th", isLive(page) ? "State" : "Last state"), el("th", "Available"),
        nodes.items.map(column), windowed && el("th", "Other", el("br"), "nodes"))),
      el("tbody", jobs.items.map(row)))),
    el("p.legend", [...shown].sort().map((state) => el("span", el("span.mark." + mark(state)[1], el("b", mark(state)[0])), state)),
      !wordy && el("span.faint", "Point at a cell for its reason.")));
}

export function overview(page) {
  const data = page.data;
  return [
    el("div.tiles",
      tile(page, "open violation", data.rules, "firing"), tile(page, "job", data.conditions), tile(page, "node", data.nodeStates)),
    violations(page),
    grid(page),
    timeline(page),
    listing("listed", route().q ? "Matching nodes" : "Nodes that take no new work", data.nodes,
      ["Node", "ID", "Status", "Datacenter", "Pool", "Active tasks"],
      (node) => [link(nodeHref(page, node.node), node.name), shortId(node.node), nodeBadge(node),
        node.details?.datacenter, node.details?.pool, node.details?.activeTasks]),
    listing("parents", "Parents and job sets", data.parents,
      ["Parent", "Pending", "Running", "Succeeded", "Failed", "Cancelled", "Last success (UTC)", "Last failure (UTC)"],
      (parent) => [link(jobHref(page, parent.namespace, parent.parent), `${parent.namespace}/${parent.parent}`),
        ...[parent.pending, parent.running, parent.succeeded, parent.failed, parent.cancelled].map(number),
        clock(page, parent.lastSuccess), clock(page, parent.lastFailure)]),
  ];
}

export function nodeBadge({ details, trouble, state }) {
  if (!details) return null;
  return badge(trouble ? details.status : details.draining ? "draining" : details.eligible ? "ready" : "ineligible", state);
}
