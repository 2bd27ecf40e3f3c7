package dev.muster.rules.source;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.UnknownChecks;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.source.FreshnessState;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The latest status report of each live source. All times are on the wall clock.
 *
 * <p>It is not checkpointed: after a restart, no source counts as live until it has reported again.
 */
public final class LiveSources {
    /** A source reports about once a second. One whose last report is older than this no longer counts as live. */
    static final long REPORT_TTL_MILLIS = 10_000;

    private final int expected;
    private final long started;
    private final ViolationLifecycle lifecycle;
    private final Policy policy;
    private final Map<String, Report> reports = new TreeMap<>();

    private record Report(SourceStatus sourceStatus, long received) {}

    public LiveSources(int expected, Policy policy, long started) {
        this.expected = expected;
        this.started = started;
        this.policy = policy;
        this.lifecycle = ViolationLifecycle.of(policy, Rule.SOURCE_STALE, Subject.CLUSTER);
    }

    public void hear(SourceStatus sourceStatus, long now) {
        reports.put(sourceStatus.source(), new Report(sourceStatus, now));
    }

    /** The state of the worst source. */
    public SourceState state(long now) {
        if (now - Math.max(started, requireNonNullElse(lastHeard(), started)) >= timeout()) {
            return SourceState.STALE;
        }
        SourceState worst = reports.size() < expected ? SourceState.CATCHING_UP : SourceState.LIVE;
        for (Report report : reports.values()) {
            SourceStatus sourceStatus = report.sourceStatus();
            boolean doubtful = now - report.received() > REPORT_TTL_MILLIS
                    || sourceStatus.lastHeard() == null
                    || now - sourceStatus.lastHeard() >= timeout();
            SourceState state = sourceStatus.state() == SourceState.LIVE && doubtful
                    ? SourceState.CATCHING_UP
                    : sourceStatus.state();
            worst = state.compareTo(worst) > 0 ? state : worst;
        }
        return worst;
    }

    /** When the source that has been silent the longest was last heard; null if one has not been heard at all. */
    private @Nullable Long lastHeard() {
        SourceStatus quietest = quietest();
        return quietest == null || reports.size() < expected ? null : quietest.lastHeard();
    }

    private @Nullable SourceStatus quietest() {
        return sourceStatuses()
                .min(Comparator.comparing(SourceStatus::lastHeard, Comparator.nullsFirst(Comparator.naturalOrder())))
                .orElse(null);
    }

    private Stream<SourceStatus> sourceStatuses() {
        return reports.values().stream().map(Report::sourceStatus);
    }

    private long timeout() {
        return lifecycle.settings().hold().toMillis();
    }

    /**
     * Writes the {@code sources} row, judges {@code source-stale}, and gives the state to keep.
     *
     * @param complete see {@link Completeness}; null before the first watermark
     */
    public FreshnessState judge(FreshnessState before, @Nullable Long complete, RuleContext context) {
        Long heard = lastHeard() != null ? lastHeard() : before.lastHeard();
        Long asOf = before.asOf();
        // A re-enabled stream stays listed as omitted until asOf advances past the restore, when its rows have been
        // rewritten.
        List<String> omitted = policy.omittedNames(requireNonNullElse(before.omitted(), List.of()));
        if (complete != null && reports.size() >= expected && complete > requireNonNullElse(asOf, 0L)) {
            asOf = complete;
            omitted = policy.omittedNames(List.of());
        }
        long gaps = Math.max(
                before.gaps(), sourceStatuses().mapToLong(SourceStatus::gaps).sum());
        String problem = sourceStatuses()
                .filter(sourceStatus -> sourceStatus.problem() != null)
                .map(sourceStatus -> sourceStatus.source() + ": " + sourceStatus.problem())
                .findFirst()
                .orElse(null);
        Episode stale = SourceStaleRule.judge(lifecycle, before.stale(), started, heard, quietest(), context);
        SourceState state = stale != null && stale.falseSince() == null ? SourceState.STALE : state(context.now());
        UnknownChecks unknown = sourceStatuses()
                .map(SourceStatus::unknownChecks)
                .filter(Objects::nonNull)
                .reduce((one, other) -> new UnknownChecks(one.tasks() + other.tasks(), one.problem()))
                .orElse(null);
        context.put(new SourcesRow(state, instant(heard), gaps, instant(asOf), problem, unknown, null, omitted));
        ViolationLifecycle.restate(stale, context);
        return new FreshnessState(heard, asOf, gaps, stale, omitted);
    }

    private static @Nullable Instant instant(@Nullable Long millis) {
        return millis == null ? null : Instant.ofEpochMilli(millis);
    }
}
