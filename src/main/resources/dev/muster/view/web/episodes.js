// Open violations, and the timeline of episodes.
import { el } from "./dom.js";
import { badge, clock, dataTime, duration, isEnded, isLive, jobHref, link, nodeHref, pager, section, stateBadge, table } from "./parts.js";

function subject(page, { subject, row }) {
  if (row.job) return link(jobHref(page, row.namespace, row.job), subject);
  return row.node ? link(nodeHref(page, row.node), subject) : subject;
}

/** When the trouble began, which an excuse puts before the start of the episode. */
const began = (row) => Date.parse(row.downSince ?? row.since);

const keyOf = ({ subject, row }) => `${row.rule} ${subject} ${row.since}`;

function none(page) {
  if (isLive(page)) return el("p.empty", badge("ok", "No open violations"));
  return el("p.empty", isEnded(page) ? "None was open when the replay ended." : "Whether violations are open now is unknown.");
}

export function violations(page) {
  const slice = page.data.violations;
  const item = (episode) => el("li", { "data-row": keyOf(episode) },
    el("div.line",
      badge("firing", `${episode.row.severity} · ${episode.row.rule ?? "other"}`, episode.row.severity === "warning" ? "warn" : "bad"),
      el("strong", subject(page, episode)),
      el("span.faint.nowrap", "for " + duration(dataTime(page) - began(episode.row)))),
    el("p", episode.summary));
  return section("violations", "Open violations", pager("violations", slice),
    slice.total === 0 ? none(page) : el("ul.violations", slice.items.map(item)));
}

export function timeline(page) {
  const slice = page.data.timeline;
  if (slice.total === 0) return null;
  const spans = slice.items.map(({ row }) =>
    [began(row), Date.parse(row.firedAt), row.until ? Date.parse(row.until) : dataTime(page)]);
  const start = Math.min(...spans.flat());
  const end = Math.max(...spans.flat(), slice.from === 0 ? dataTime(page) : start);
  const share = (millis) => (100 * Math.max(0, millis) / Math.max(1, end - start)).toFixed(1) + "%";
  const bar = (kind, from, to) => el("span.bar." + kind, { style: { left: share(from - start), width: share(to - from) } });
  const rows = slice.items.map((episode, i) => {
    const [since, fired, until] = spans[i];
    const state = episode.row.state ?? "firing";
    const tone = state === "resolved" ? "past" : "open";
    return [
      state === "resolved" ? badge(state) : stateBadge(page, state),
      [el("span.nowrap", episode.row.rule ?? "other"), " ", subject(page, episode),
        state === "resolved" && el("div.faint", episode.summary)],
      clock(page, since),
      duration(until - since),
      el("div.track", { title: episode.summary }, bar("wait." + tone, since, fired), bar(tone, fired, until)),
    ];
  });
  const axis = el("div.axis", clock(page, start), el("span", "thin: waiting · thick: firing"), clock(page, end));
  return section("timeline", "Timeline of episodes", pager("timeline", slice),
    table(["State", "Episode", "Since (UTC)", "Lasted", axis], rows, slice.items.map(keyOf)));
}
