// A service's last days as a strip, with its error budget.
import { el } from "./dom.js";
import { badge, duration, section, table } from "./parts.js";

const DAY_SECONDS = 86400;

// Each kind of day has a sign of its own, so that colour only repeats it.
const KINDS = {
  clean: ["✓", "never down"],
  partial: ["~", "never down in the part that was measured"],
  excused: ["◆", "down only in maintenance windows"],
  dented: ["▲", "down, within the objective"],
  missed: ["✕", "below the objective"],
  unmeasured: ["·", "not measured"],
};

/** Rounds down, so that a group that was down for a moment does not read 100%. */
function percent(share, decimals) {
  const steps = Math.floor(Number((share * 10 ** (decimals + 2)).toPrecision(14)));
  return (steps / 10 ** decimals).toFixed(decimals) + "%";
}

const time = (seconds) => duration(Math.ceil(seconds) * 1000);

function kind(day) {
  if (day?.downSeconds > 0) return day.errorBudgetLeft < 0 ? "missed" : "dented";
  if (day?.maintenanceSeconds > 0) return "excused";
  if (day?.uptime == null) return "unmeasured";
  // Every restart of Muster leaves some seconds unmeasured.
  return day.measuredSeconds < 0.99 * DAY_SECONDS ? "partial" : "clean";
}

function cell(date, day) {
  const figures = day?.uptime == null ? "" : `, ${percent(day.uptime, 3)} of ${time(day.measuredSeconds)}`;
  const [sign, meaning] = KINDS[kind(day)];
  const label = `${date}: ${meaning}${figures}`;
  return el("span.day." + kind(day), { role: "img", title: label, "aria-label": label }, sign);
}

function budget(total) {
  const left = total.errorBudgetLeft;
  if (left == null) return badge("unknown", "not measured");
  if (left >= 0) return badge(left < 0.25 ? "degraded" : "ok", `${percent(left, 0)} of the error budget left`);
  const seconds = total.downSeconds / (1 - left);
  const allowed = seconds < 1 ? "under 1s" : duration(seconds * 1000);
  return badge("over-budget", `error budget exceeded: down ${time(total.downSeconds)}, ${allowed} allowed`);
}

/** The strip's figures again, for those who have no pointer to rest on a day. */
function daysDown(byDay) {
  const rows = Object.entries(byDay).filter(([, day]) => day.downSeconds > 0 || day.maintenanceSeconds > 0).reverse()
    .map(([date, day]) => [el("span.nowrap", date), day.uptime == null ? null : percent(day.uptime, 3), time(day.downSeconds),
      day.maintenanceSeconds > 0 ? time(day.maintenanceSeconds) : null, day.incidents]);
  return rows.length > 0 && table(["Day", "Uptime", "Down", "In maintenance", "Incidents"], rows);
}

function strip({ total, byDay }, days) {
  const objective = Number((total.objective * 100).toPrecision(12));
  return el("div.sla",
    el("h3", total.group, " ", budget(total)),
    total.uptime != null && el("p",
      `${percent(total.uptime, 3)} uptime in the ${time(total.measuredSeconds)} measured; the objective is ${objective}%.`,
      total.maintenanceSeconds > 0 && ` That leaves out ${time(total.maintenanceSeconds)} down in maintenance windows.`,
      total.tasksTimed > 0 && ` Tasks served after ${time(total.medianSecondsToServe)} (median), and 95% within ${time(total.p95SecondsToServe)}.`),
    el("div.days", days.map((date) => cell(date, byDay[date]))),
    el("p.ends.faint", el("span", days[0]), el("span", days.at(-1))),
    daysDown(byDay));
}

export function sla(page) {
  const { days, groups, doubt } = page.data.sla;
  if (groups.length === 0 && page.data.summary?.stats.type !== "service") return null;
  // The day that could not be read may be the one with the outage.
  const notice = doubt ? `Unknown: ${doubt}.` : groups.length === 0 && "Nothing has been measured in these days.";
  const legend = Object.values(KINDS).map((pair) => pair.join(" ")).join("; ");
  return section("sla", `Uptime, last ${days.length} days (UTC)`, null,
    notice ? el("p.sla", notice) : [groups.map((group) => strip(group, days)), el("p.sla.faint", legend)]);
}
