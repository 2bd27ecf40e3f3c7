// Tables of runs.
import { el } from "./dom.js";
import { clock, jobHref, link, listing, nodeHref, shortId, stateBadge } from "./parts.js";

const PLACES = {
  Job: (page, { title, row }) => link(jobHref(page, row.namespace, row.job), title),
  Node: (page, { row }) => row.node && link(nodeHref(page, row.node), row.nodeName ?? row.node),
};

/** The runs that the page's data holds under this name. The places are the columns "Job" and "Node", as far as needed. */
export function runs(page, name, title, ...places) {
  const cells = ({ row, note, ...run }) => [
    el("code", { title: row.task }, shortId(row.task)),
    ...places.map((place) => PLACES[place](page, { row, ...run })),
    row.state === "running" && !row.serving ? stateBadge(page, "not serving", "running") : stateBadge(page, row.state ?? "other"),
    note,
    row.group + (row.instance == null ? "" : `[${row.instance}]`),
    row.specVersion, row.restarts, clock(page, row.created), clock(page, row.ended),
  ];
  return listing(name, title, page.data[name],
    ["Task", ...places, "State", "Note", "Group", "Version", "Restarts", "Created (UTC)", "Ended (UTC)"], cells,
    ({ row }) => `${row.job}/${row.task}`);
}
