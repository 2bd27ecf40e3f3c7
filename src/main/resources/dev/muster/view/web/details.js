// One job, and one node.
import { el } from "./dom.js";
import { timeline, violations } from "./episodes.js";
import { nodeBadge } from "./overview.js";
import {
  badge, clientStatus, clock, health, href, jobHref, link, listing, nodeHref, pager, placementMark, section, standing, stateBadge, table, why,
} from "./parts.js";
import { rules } from "./rules.js";
import { runs } from "./runs.js";
import { sla } from "./sla.js";
import { windows } from "./windows.js";

function heading(page, kind, name, state, facts) {
  return el("div.title",
    link(href({ cluster: page.cluster }), "‹ All jobs and nodes"),
    el("h1", el("span.faint", kind + " "), name, " ", state),
    el("dl", Object.entries(facts).filter(([, value]) => value != null && value !== "")
      .map(([term, value]) => el("div", el("dt", term), el("dd", value)))));
}

function placements(page, title, column, name) {
  const status = (placed) => [
    stateBadge(page, standing(placed), placed.idle ? "running, not serving" : clientStatus(placed.status), placementMark(placed)[1]),
    placed.uiStatus && placed.uiStatus !== placed.status && el("div.faint.nowrap", `Nomad's UI says ${clientStatus(placed.uiStatus)}`),
  ];
  return listing("placements", title, page.data.placements, [column, "Status", "Expected", "Reason", "Serving"],
    (placed) => [name(placed), status(placed), placed.expected ? "yes" : "no", why(placed),
      Object.entries(placed.serving).map(([group, count]) => `${group}: ${count}`).join(", ")],
    (placed) => `${placed.namespace}/${placed.job}/${placed.node}`);
}

function groups(stats, down) {
  const rows = Object.entries(stats?.groups ?? {}).map(([name, group]) => [
    name, group.desired, group.available,
    down.includes(name) ? badge("over-budget", `${group.unavailable ?? "–"}, down`) : group.unavailable,
    group.unplaced, group.reserved, group.maxUnavailable ?? (stats.type === "service" ? "no limit" : null),
  ]);
  return rows.length > 0 && section("groups", "Groups", null,
    table(["Group", "Desired", "Available", "Unavailable", "Unplaced", "Reserved", "Budget (instances)"], rows));
}

export function job(page) {
  const { title, summary, parent, children } = page.data;
  const stats = summary?.stats;
  const removed = !stats && !parent;
  const absence = page.freshness.state === "unknown" ? "Only its runs and violations are known." : "The job was removed.";
  const parentId = stats?.parent ?? page.data.runs.items[0]?.row.parent;
  return [
    heading(page, parent && !stats ? "Job set" : "Job", title, summary && stateBadge(page, summary.condition), {
      ID: stats?.name && stats.job,
      Type: stats?.type,
      Version: stats?.specVersion,
      Tasks: stats && `${stats.pending} pending, ${stats.active} active, ${stats.finished} finished, ${stats.failed} failed`,
      Deployment: page.data.deployment,
      Parent: parentId && link(jobHref(page, page.data.namespace, parentId), parentId),
      Queue: stats?.queue,
      Priority: stats?.priority,
      "Last success (UTC)": clock(page, parent?.lastSuccess),
      "Last failure (UTC)": clock(page, parent?.lastFailure),
      Note: removed ? absence : summary?.note,
    }),
    violations(page),
    windows(page),
    groups(stats, summary?.downGroups),
    sla(page),
    rules(page),
    placements(page, "Nodes", "Node", (placed) => link(nodeHref(page, placed.node), placed.nodeName)),
    listing("children", "Children, the latest first", children, ["Job", "State", "Created (UTC)", "Note"],
      (child) => [link(jobHref(page, child.namespace, child.job), child.title), stateBadge(page, child.condition),
        clock(page, child.stats.created), child.note],
      (child) => child.job),
    runs(page, "childRuns", "Runs of its children, the failed first", "Job", "Node"),
    runs(page, "runs", "Recent runs", "Node"),
    devices(page),
    timeline(page),
  ];
}

function devices(page) {
  const card = (device) => el("div.device", { "data-row": `${device.node}/${device.device}` },
    el("h3", device.device, " ", health(page, device)),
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
    heading(page, "Node", summary.name, nodeBadge(page, summary), {
      ID: summary.node, Datacenter: summary.details?.datacenter, Pool: summary.details?.pool, "Active tasks": summary.details?.activeTasks,
      Status: summary.details ? null : "not reported by the scheduler",
    }),
    violations(page),
    placements(page, "Jobs", "Job", (placed) => link(jobHref(page, placed.namespace, placed.job), placed.title)),
    rules(page),
    runs(page, "runs", "Tasks", "Job"),
    devices(page),
    timeline(page),
  ];
}

export function missing(page) {
  const { kind, name, choices } = page.data;
  const several = kind !== "cluster" && choices.total > 0;
  const why = kind === "cluster" ? "The output that this server reads has no cluster of that name."
    : several ? `Several ${kind}s have that name.` : `No ${kind} of that name is known: it is misspelt, not reported yet, or removed.`;
  const label = ({ cluster, namespace, job, node }) => (job ? `${namespace}/${job}` : node ?? cluster);
  return [
    el("div.title",
      kind !== "cluster" && link(href({ cluster: page.cluster }), "‹ All jobs and nodes"),
      el("h1", el("span.faint", several ? `Which ${kind}? ` : `Unknown ${kind} `), name),
      el("p", why)),
    listing("choices", several ? "Choose one" : "Known clusters", choices, several ? ["Name", "Cluster"] : ["Cluster"],
      (choice) => [link(href(choice), label(choice)), ...(several ? [choice.cluster] : [])], href),
  ];
}
