// One job, and one node.
import { el } from "./dom.js";
import { timeline, violations } from "./episodes.js";
import { nodeBadge } from "./overview.js";
import { badge, clock, href, jobHref, link, listing, nodeHref, pager, placementMark, section, shortId, standing, table, why } from "./parts.js";

function heading(page, kind, name, state, facts) {
  return el("div.title",
    link(href({ cluster: page.cluster }), "‹ All jobs and nodes"),
    el("h1", el("span.faint", kind + " "), name, " ", state),
    el("dl", Object.entries(facts).filter(([, value]) => value != null && value !== "")
      .map(([term, value]) => el("div", el("dt", term), el("dd", value)))));
}

function placements(page, title, column, name) {
  const status = (placed) => [
    badge(standing(placed), placed.idle ? "running, not serving" : placed.status, placementMark(placed)[1]),
    placed.uiStatus && placed.uiStatus !== placed.status && el("span.faint", ` Nomad's UI says ${placed.uiStatus}`),
  ];
  return listing("placements", title, page.data.placements, [column, "Status", "Expected", "Reason", "Serving"],
    (placed) => [name(placed), status(placed), placed.expected ? "yes" : "no", why(placed),
      Object.entries(placed.serving).map(([group, count]) => `${group}: ${count}`).join(", ")  || null]);
}

function runs(page, title, column, where) {
  const note = (run) => [
    run.state === "running" && !run.serving && "not serving", run.reason, run.exitCode != null && "exit " + run.exitCode,
    run.oomKilled && "out of memory", run.returned && "returned",
  ].filter(Boolean).join(", ");
  return listing("runs", title, page.data.runs,
    ["Task", column, "Group", "Version", "State", "Restarts", "Created (UTC)", "Ended (UTC)", "Note"],
    ({ title, row }) => [el("code", { title: row.task }, shortId(row.task)), where(row, title),
      row.group + (row.instance == null ? "" : `[${row.instance}]`), row.specVersion,
      row.state === "running" && !row.serving ? badge("not serving", "running") : badge(row.state ?? "other"),
      row.restarts, clock(page, row.created), clock(page, row.ended), note(row)]);
}

function groups(stats) {
  const rows = Object.entries(stats?.groups ?? {}).map(([name, group]) => [
    name, group.desired, group.available,
    group.unavailable > group.maxUnavailable ? badge("over-budget", `${group.unavailable}, over budget`) : group.unavailable,
    group.unplaced, group.reserved, group.maxUnavailable ?? (stats.type === "service" ? "no limit" : null),
  ]);
  return rows.length > 0 && section("groups", "Groups", null,
    table(["Group", "Desired", "Available", "Unavailable", "Unplaced", "Reserved", "Budget"], rows));
}

export function job(page) {
  const { title, summary, parent, children } = page.data;
  const stats = summary?.stats;
  return [
    heading(page, stats ? "Job" : "Job set", title, summary && badge(summary.condition), {
      ID: stats?.name && stats.job,
      Type: stats?.type,
      Version: stats?.specVersion,
      Tasks: stats && `${stats.pending} pending, ${stats.active} active, ${stats.finished} finished, ${stats.failed} failed`,
      Update: stats?.updateStatus,
      Parent: stats?.parent && link(jobHref(page, stats.namespace, stats.parent), stats.parent),
      Queue: stats?.queue,
      Priority: stats?.priority,
      "Last success (UTC)": clock(page, parent?.lastSuccess),
      "Last failure (UTC)": clock(page, parent?.lastFailure),
      Note: summary?.note,
    }),
    violations(page),
    groups(stats),
    placements(page, "Nodes", "Node", (placed) => link(nodeHref(page, placed.node), placed.nodeName)),
    listing("children", "Children, the latest first", children, ["Job", "State", "Created (UTC)", "Note"],
      (child) => [link(jobHref(page, child.namespace, child.job), child.title), badge(child.condition), clock(page, child.stats.created), child.note]),
    runs(page, "Recent runs", "Node", (run) => run.node && link(nodeHref(page, run.node), run.nodeName ?? run.node)),
    devices(page),
    timeline(page),
  ];
}

function devices(page) {
  const card = (device) => el("div.device",
    el("h3", device.device, " ", device.healthy != null && badge(device.healthy ? "healthy" : "unhealthy")),
    el("p", device.summary || el("span.faint", device.stats ? "No summary" : "No recent sample"), " · ",
      page.view === "job" ? ["on ", link(nodeHref(page, device.node), device.nodeName)]
        : device.job ? ["held by ", link(jobHref(page, device.namespace, device.job), `${device.namespace}/${device.job}`)] : "not held"),
    table(null, [...Object.entries(device.stats ?? {}), ...Object.entries(device.attributes).map((pair) => pair.map((text) => el("span.faint", text)))]));
  const slice = page.data.devices;
  return slice.total > 0 && section("devices", "Devices", pager("devices", slice), el("div.devices", slice.items.map(card)));
}

export function node(page) {
  const { summary } = page.data;
  return [
    heading(page, "Node", summary.name, nodeBadge(summary), {
      ID: summary.node, Datacenter: summary.details?.datacenter, Pool: summary.details?.pool, "Active tasks": summary.details?.activeTasks,
    }),
    violations(page),
    placements(page, "Jobs", "Job", (placed) => link(jobHref(page, placed.namespace, placed.job), placed.title)),
    runs(page, "Tasks", "Job", (run, title) => link(jobHref(page, run.namespace, run.job), title)),
    devices(page),
    timeline(page),
  ];
}

export function missing(page) {
  return [heading(page, "Not known:", page.data.name, null, { Why: "It was removed, or has not been reported yet." })];
}
