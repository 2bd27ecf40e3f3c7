// Maintenance windows.
import { badge, clock, listing, shortId, stateBadge } from "./parts.js";

export function windows(page) {
  const cells = ({ state, groups, row }) => [
    state === "ended" ? badge(state) : stateBadge(page, state),
    groups, clock(page, row.from), clock(page, row.until), row.reason, (row.silence ? "silence " : "") + shortId(row.id),
  ];
  return listing("windows", "Maintenance windows", page.data.windows, ["State", "Groups", "From (UTC)", "Until (UTC)", "Reason", "Window"],
    cells, ({ row }) => `${row.id} ${row.until}`);
}
