package dev.muster.rules.source;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Trust;
import dev.muster.input.update.TrustBuilder;
import dev.muster.log.row.SourceState;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.state.source.FreshnessState;
import dev.muster.state.source.FreshnessStateBuilder;
import dev.muster.state.source.TrustSpan;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one place that works out how far the sources can be trusted. It gives a {@link Trust} for the present, which the
 * alert gate, the disruption gate and the {@code sources} row read, and {@link TrustSpan}s in clock time, which the SLA
 * figures and {@code overdue} read.
 *
 * <p>A source moves its watermark only over time that it has confirmed, so the data is <em>trusted until</em> the
 * watermark or the oldest last sign of life, whichever is earlier. Violations are <em>current</em> while that is less than
 * {@code source-stale}'s {@code for} ago, and the sources are live or have lagged steadily. Once they have not been current
 * for as long, Muster is <em>blind</em>. So every cause that withholds alerts or holds the clock ends in that alert, and
 * none needs a threshold of its own.
 */
public final class TrustAccount {
    /**
     * A clock that stands for longer than heartbeats are apart will jump, and end waits before the updates that cancel them
     * are applied. Violations are history until the sources have reported after that.
     */
    private static final long PAUSE_MILLIS = 15_000;

    private final int expected;
    private final RuleSettings settings;
    private final long holdMillis;
    private final long started;
    private final TrustTimeline timeline;
    private final Map<String, SourceReport> reports = new TreeMap<>();

    /** Of each source, the oldest report that the watermark has not reached, and the newest that it has. */
    private final Map<String, SourceReport> awaited = new HashMap<>();

    private final Map<String, SourceReport> reached = new HashMap<>();

    private long watermark = Long.MIN_VALUE;
    private Trust last;
    private long lastGaps;
    private long movedAt;
    private @Nullable Long steadySince;
    private boolean starting = true;
    private boolean current;

    /**
     * Muster's own downtime is no fault of a source, so the waits go on from where the last run left them.
     *
     * @param expected how many sources the job has
     * @param settings those of {@code source-stale}
     */
    TrustAccount(int expected, RuleSettings settings, FreshnessState restored, long now) {
        this.expected = expected;
        this.settings = settings;
        this.holdMillis = settings.hold().toMillis();
        this.started = now;
        this.timeline = new TrustTimeline(expected, holdMillis, restored);
        this.last = TrustBuilder.builder()
                .judgedAt(now)
                .state(SourceState.CATCHING_UP)
                .withheldSince(now - restored.withheldMillis())
                .blindSince(now - restored.blindMillis())
                .cause("")
                .build();
    }

    void store(FreshnessStateBuilder state) {
        state.withheldMillis(current ? 0 : last.judgedAt() - last.withheldSince())
                .blindMillis(current ? 0 : last.judgedAt() - last.blindSince());
        timeline.store(state);
    }

    /** Takes a report, whose {@code clock} time is just above the watermark that its source had emitted. */
    void hear(SourceStatus status, long clock, long now) {
        SourceReport report = new SourceReport(status, clock - 1, now, started, settings);
        reports.put(status.source(), report);
        awaited.putIfAbsent(status.source(), report);
        timeline.add(report.lease());
    }

    /** Follows the watermark, and gives the spans that have begun. */
    void advance(long to, Consumer<TrustSpan> spans) {
        watermark = to;
        timeline.advance(to, spans);
        for (Map<String, SourceReport> candidates : List.of(awaited, reports)) {
            candidates.forEach((source, report) -> {
                if (report.watermark() <= to) {
                    reached.put(source, report);
                }
            });
        }
        awaited.values().removeIf(report -> report.watermark() <= to);
    }

    Collection<SourceReport> reports() {
        return reports.values();
    }

    boolean hasHeardAll() {
        return reports.size() >= expected;
    }

    /** The time up to which the updates of all sources have passed; 0 if there is none. */
    long completeTo() {
        return reached.size() < expected
                ? 0
                : reached.values().stream()
                        .mapToLong(report -> requireNonNullElse(report.status().completeTo(), watermark))
                        .reduce(watermark, Math::min);
    }

    /** Call it after each report, and once a second. */
    Trust judge(long now) {
        skipOwnPause(now);
        SourceReport worst = reports.values().stream()
                .max(Comparator.comparing((SourceReport report) -> report.state(now))
                        .thenComparing(report -> -report.trustedUntil(now)))
                .filter(report -> hasHeardAll() || report.state(now) == SourceState.STALE)
                .orElse(null);
        SourceState state = worst == null ? SourceState.CATCHING_UP : worst.state(now);
        long until = hasHeardAll()
                ? reports.values().stream()
                        .mapToLong(report -> report.trustedUntil(now))
                        .reduce(Math.max(0, watermark), Math::min)
                : 0;
        boolean lost =
                reports.values().stream().anyMatch(report -> report.status().incomplete());
        boolean near = state != SourceState.STALE && now - until < holdMillis;
        boolean steady = lagsSteadily(near, until, now);
        boolean live = near && state == SourceState.LIVE;

        // The mark is set once. If it followed the reports, a stage that is a moment behind would never reach it.
        long mark = live
                ? reports.values().stream()
                        .mapToLong(SourceReport::watermark)
                        .max()
                        .orElseThrow()
                : watermark;
        Long liveAt = !live ? null : last.liveAt() == null || lost != last.lost() ? (Long) mark : last.liveAt();
        boolean flowing = (live || steady) && now - movedAt <= PAUSE_MILLIS;
        Long currentAt = flowing ? requireNonNullElse(last.currentAt(), mark) : null;

        boolean wasCurrent = current;
        current = currentAt != null && watermark >= currentAt;
        starting &= !current;
        long withheldSince = current || wasCurrent ? Math.max(started, until) : last.withheldSince();
        long blindSince = current || wasCurrent ? withheldSince : Math.max(last.blindSince(), gainedAt(state));
        boolean blind = now - blindSince >= holdMillis;

        last = TrustBuilder.builder()
                .judgedAt(now)
                .state(blind ? SourceState.STALE : live || state == SourceState.STALE ? state : SourceState.CATCHING_UP)
                .trustedUntil(until)
                .lost(lost)
                .liveAt(blind ? null : liveAt)
                .currentAt(currentAt)
                .withheldSince(withheldSince)
                .blindSince(blindSince)
                .blind(blind)
                .resumedAt(timeline.resumedAt())
                .recheckedAt(timeline.recheckedAt())
                .source(worst == null ? null : worst.status().source())
                .cause(cause(worst, until, now))
                .build();
        return last;
    }

    /** A process that was frozen has been away as a stopped one has. */
    private void skipOwnPause(long now) {
        long pause = now - last.judgedAt() - Trust.TTL_MILLIS;
        if (pause > 0) {
            current = false;
            last = TrustBuilder.builder(last)
                    .currentAt(null)
                    .withheldSince(last.withheldSince() + pause)
                    .blindSince(last.blindSince() + pause)
                    .build();
        }
    }

    /**
     * Whether the clock has kept moving near the present for half of {@code for}, with nothing lost. That is lag, and
     * not history. It has to be less than {@code for}, or Muster would count as blind before it could tell.
     */
    private boolean lagsSteadily(boolean near, long until, long now) {
        long gaps = reports.values().stream()
                .mapToLong(report -> report.status().gaps())
                .sum();
        movedAt = until > last.trustedUntil() ? now : movedAt;
        boolean moving = near && gaps == lastGaps && now - movedAt <= holdMillis / 2;
        lastGaps = gaps;
        steadySince = moving ? requireNonNullElse(steadySince, now) : null;
        return steadySince != null && now - steadySince >= holdMillis / 2;
    }

    /** When the backlog or listing of a start last got shorter. Any later one has no such excuse. */
    private long gainedAt(SourceState state) {
        return !starting || state != SourceState.CATCHING_UP
                ? Long.MIN_VALUE
                : reports.values().stream()
                        .filter(report -> report.status().state() == SourceState.CATCHING_UP)
                        .mapToLong(report -> requireNonNullElse(report.status().gainedAt(), Long.MIN_VALUE))
                        .max()
                        .orElse(Long.MIN_VALUE);
    }

    private static String cause(@Nullable SourceReport worst, long until, long now) {
        if (worst == null) {
            return "a source has not begun to read";
        }
        String problem = worst.problem(now);
        if (problem != null) {
            return problem;
        }
        return until == 0
                ? "its first reading is not finished"
                : "Muster is " + SummaryText.age(Duration.ofMillis(now - until)) + " behind";
    }
}
