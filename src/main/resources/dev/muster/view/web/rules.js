// Why each rule does or does not fire for a job or a node, as `muster explain` says it.
import { el } from "./dom.js";
import { badge, jobHref, link, nodeHref, pager, section, stateBadge, table } from "./parts.js";

/** The part of the job or node that an entry is about. */
function scope(page, { namespace, job, group, node, nodeName, device }) {
  return [
    page.view === "node" && job && link(jobHref(page, namespace, job), `${namespace}/${job}`),
    group && group !== "default" && `group ${group}`,
    page.view === "job" && node && link(nodeHref(page, node), nodeName ?? node),
    device,
  ].filter(Boolean).map((part) => el("div", part));
}

/** A line for each origin, and the defaults last. */
function settings(entry) {
  const all = Object.entries(entry.settings);
  const line = (origin) => all.filter(([key, { value, from }]) => from === origin && !(key === "enabled" && value === "true" && from === "default"))
    .map(([key, { value }]) => `${key} ${value}`).join(", ");
  const written = [...new Set(all.map(([, { from }]) => from))].filter((from) => from !== "default");
  return [
    written.map((from) => el("div", `From ${from.startsWith("override") ? "" : "the "}${from}: ${line(from)}`)),
    entry.state !== "off" && line("default") && el("div.faint", `By default: ${line("default")}`),
  ];
}

export function rules(page) {
  const { doubt, notes, entries } = page.data.explanation;
  const cells = (entry) => [
    entry.state === "unknown" ? badge("unknown") : stateBadge(page, entry.state),
    [el("strong.nowrap", entry.rule), scope(page, entry)],
    [entry.reason, entry.summary, ...entry.notes].filter(Boolean).map((text) => el("p", text)),
    Object.keys(entry.settings).length > 0 ? settings(entry) : null,
  ];
  const key = (entry) => [entry.rule, entry.namespace, entry.job, entry.group, entry.node, entry.device].join(" ");
  const remarks = [doubt && `No rule can be called quiet: ${doubt}.`, ...notes].filter(Boolean);
  return (entries.total > 0 || remarks.length > 0) && section("rules", "Why each rule does or does not fire", pager("rules", entries),
    remarks.map((text) => el("p.empty", text)),
    entries.total > 0 && table(["State", "Rule", "Why", "Settings"], entries.items.map(cells), entries.items.map(key)));
}
