// A whole cluster: the counts, what is wrong, and the job-by-node grid.
import { el } from "./dom.js";
import { timeline, violations } from "./episodes.js";
import { grid } from "./grid.js";
import { badge, clock, health, href, isEnded, isLive, jobHref, link, listing, nodeHref, number, shortId, stateBadge } from "./parts.js";
import { runs } from "./runs.js";
import { windows } from "./windows.js";

/** Each count leads to exactly what it counts. */
function tile(page, list, noun, counts, label) {
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const known = total > 0 || isLive(page) || isEnded(page);
  return el("div.tile",
    el("div", el("span.figure", known ? number(total) : "?"), " " + noun + (total === 1 ? "" : "s"),
      !isLive(page) && el("span.faint", isEnded(page) ? " at the end" : total > 0 ? ", last known" : "")),
    el("div.badges", counts.map(([kind, count]) =>
      link(href({ cluster: page.cluster, q: `${list}:${kind}` }), badge(label ?? kind, `${number(count)} ${kind}`)))));
}

function nodes(page, title) {
  return listing("listed", title, page.data.nodes, ["Node", "ID", "Status", "Datacenter", "Pool", "Active tasks"],
    (node) => [link(nodeHref(page, node.node), node.name), shortId(node.node), nodeBadge(page, node),
      node.details?.datacenter, node.details?.pool, node.details?.activeTasks],
    (node) => node.node);
}

function parents(page) {
  return listing("parents", "Parents and job sets", page.data.parents,
    ["Parent", "Pending", "Running", "Succeeded", "Failed", "Cancelled", "Last success (UTC)", "Last failure (UTC)"],
    (parent) => [link(jobHref(page, parent.namespace, parent.parent), `${parent.namespace}/${parent.parent}`),
      ...[parent.pending, parent.running, parent.succeeded, parent.failed, parent.cancelled].map(number),
      clock(page, parent.lastSuccess), clock(page, parent.lastFailure)],
    (parent) => `${parent.namespace}/${parent.parent}`);
}

function devices(page) {
  return listing("devices", "Devices, the unhealthy first", page.data.devices, ["Device", "Node", "Health", "Sample", "Held by"],
    (device) => [device.device, link(nodeHref(page, device.node), device.nodeName), health(page, device), device.summary,
      device.job && link(jobHref(page, device.namespace, device.job), `${device.namespace}/${device.job}`)],
    (device) => `${device.node}/${device.device}`);
}

/** Only the sections in which something was found, below a count for each that leads there. */
function results(page) {
  const data = page.data;
  const found = [
    ["open violation", data.violations, violations(page)],
    ["maintenance window", data.windows, windows(page)],
    ["device", data.devices, devices(page)],
    ["job", data.grid.jobs, grid(page)],
    ["node", data.nodes, nodes(page, "Nodes")],
    ["parent", data.parents, parents(page)],
    ["run", data.runs, runs(page, "runs", "Runs, the failed first", "Job", "Node")],
    ["episode", data.timeline, timeline(page)],
  ].filter(([, slice]) => slice.total > 0);
  const count = ([noun, { total }, part]) =>
    el("button.jump", { "data-jump": part.id, "data-key": part.id }, `${number(total)} ${noun}${total === 1 ? "" : "s"}`);
  return [
    el("div.title", { id: "found", tabindex: -1 },
      link(href({ cluster: page.cluster }), "‹ All jobs and nodes"),
      el("h1", el("span.faint", "Search "), data.search),
      el("p.badges", found.length > 0 ? found.map(count) : "Nothing matches.")),
    ...found.map(([, , part]) => part),
  ];
}

export function overview(page) {
  const data = page.data;
  if (data.search) return results(page);
  return [
    el("div.tiles",
      tile(page, "violations", "open violation", data.rules, "firing"),
      tile(page, "jobs", "job", data.conditions),
      tile(page, "nodes", "node", data.nodeStates),
      data.deviceStates.length > 0 && tile(page, "devices", "device", data.deviceStates)),
    violations(page),
    windows(page),
    grid(page),
    timeline(page),
    nodes(page, "Nodes that take no new work"),
    parents(page),
    devices(page),
  ];
}

export function nodeBadge(page, { details, trouble, state }) {
  if (!details) return null;
  if (details.replacedBy) return stateBadge(page, "stopped", state);
  if (details.unhealthyDrivers) return stateBadge(page, "unhealthy", state);
  return stateBadge(page, trouble ? details.status : details.draining ? "draining" : details.eligible ? "ready" : "ineligible", state);
}
