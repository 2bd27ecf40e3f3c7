package dev.muster.rules.source;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Trust;
import dev.muster.log.row.RuleSettingsRow;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.UnknownChecks;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.SettingsRows;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.source.FreshnessState;
import dev.muster.state.source.FreshnessStateBuilder;
import dev.muster.state.source.TrustSpan;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link TrustAccount}, and from it writes the {@code sources} row and judges the two rules on sources. */
public final class FreshnessLogic {
    private final Policy policy;
    private final ViolationLifecycle stale;
    private final ViolationLifecycle atRisk;
    private final TrustAccount account;
    private final FreshnessStateBuilder state;
    private long watermark = Long.MIN_VALUE;
    private boolean settingsWritten;

    /** @param sources how many the job has */
    public FreshnessLogic(int sources, Policy policy, FreshnessState restored, long now) {
        this.policy = policy;
        stale = ViolationLifecycle.of(policy, Rule.SOURCE_STALE, Subject.CLUSTER);
        atRisk = ViolationLifecycle.of(policy, Rule.SOURCE_AT_RISK, Subject.CLUSTER);
        account = new TrustAccount(sources, stale.settings(), restored, now);
        state = FreshnessStateBuilder.builder(restored);
    }

    public FreshnessState snapshot() {
        account.store(state);
        return state.build();
    }

    /** Takes a source's report, and gives the spans of trust that have begun with it. */
    public void hear(SourceStatus status, long clock, long now, Consumer<TrustSpan> spans) {
        account.hear(status, clock, now);
        account.advance(watermark, spans);
    }

    public void advance(long to, Consumer<TrustSpan> spans) {
        watermark = to;
        account.advance(to, spans);
    }

    /** The verdict of a live run. */
    public Trust trust(long now) {
        return account.judge(now);
    }

    /** Writes the row of a replay, which has no wall clock. */
    public void describeReplay(SourceStatus status, long clock, RuleContext context) {
        writeSettings(context);
        Instant end = status.state() == SourceState.ENDED && status.lastHeard() != null ? instant(clock) : null;
        context.put(SourcesRowBuilder.builder()
                // A journal's blind periods are not its replay's.
                .state(status.state() == SourceState.ENDED ? SourceState.ENDED : SourceState.CATCHING_UP)
                .lastHeard(end)
                .gaps(status.gaps())
                .asOf(end)
                .replay(true)
                .omitted(policy.omittedNames(List.of()))
                .build());
    }

    /** Judges the rules of a live run, and writes its row. */
    public void judge(Trust trust, RuleContext context) {
        List<SourceStatus> statuses =
                account.reports().stream().map(SourceReport::status).toList();
        state.stale(SourceStaleRule.judge(stale, state.stale(), trust, context));
        SourceState shown = SourceStaleRule.holds(state.stale()) ? SourceState.STALE : trust.stateAt(watermark);
        state.atRisk(SourceAtRiskRule.judge(atRisk, state.atRisk(), statuses, shown, context));

        if (account.hasHeardAll() && statuses.stream().allMatch(status -> status.lastHeard() != null)) {
            state.lastHeard(statuses.stream()
                    .mapToLong(status -> Objects.requireNonNull(status.lastHeard()))
                    .min()
                    .orElseThrow());
        }
        state.gaps(Math.max(
                state.gaps(), statuses.stream().mapToLong(SourceStatus::gaps).sum()));
        // A stream that was turned on again stays listed until asOf passes the restore, when its rows are rewritten.
        List<String> unwritten = requireNonNullElse(state.omitted(), List.of());
        if (account.completeTo() > requireNonNullElse(state.asOf(), 0L)) {
            state.asOf(account.completeTo());
            unwritten = List.of();
        }
        state.omitted(policy.omittedNames(unwritten));

        context.put(SourcesRowBuilder.builder()
                .state(shown)
                .lastHeard(instant(state.lastHeard()))
                .gaps(state.gaps())
                .asOf(instant(state.asOf()))
                .problem(
                        shown == SourceState.LIVE || trust.source() == null
                                ? null
                                : trust.source() + ": " + trust.cause())
                .incomplete(names(report -> report.status().incomplete()))
                .quiet(names(report -> report.isQuiet(context.now())))
                .unknownChecks(statuses.stream()
                        .map(SourceStatus::unknownChecks)
                        .filter(Objects::nonNull)
                        .reduce((one, other) -> new UnknownChecks(one.tasks() + other.tasks(), one.problem()))
                        .orElse(null))
                .omitted(state.omitted())
                .build());
        restate(context);
    }

    /** Writes {@code rule-settings} once, since the settings change only with a restart. */
    private void writeSettings(RuleContext context) {
        if (settingsWritten) {
            return;
        }
        settingsWritten = true;
        SettingsRows.of(policy).forEach(context::put);
        for (int gone = policy.overrides().size() + 1; gone <= state.overrides(); gone++) {
            context.remove(StreamName.RULE_SETTINGS, List.of(RuleSettingsRow.override(gone)));
        }
        state.overrides(policy.overrides().size());
    }

    /** Emits the rows of the settings and the episodes again. */
    public void restate(RuleContext context) {
        writeSettings(context);
        ViolationLifecycle.restate(state.stale(), context);
        ViolationLifecycle.restate(state.atRisk(), context);
    }

    private @Nullable List<String> names(Predicate<SourceReport> which) {
        List<String> names = account.reports().stream()
                .filter(which)
                .map(report -> report.status().source())
                .toList();
        return names.isEmpty() ? null : names;
    }

    private static @Nullable Instant instant(@Nullable Long millis) {
        return millis == null ? null : Instant.ofEpochMilli(millis);
    }
}
