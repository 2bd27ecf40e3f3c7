package dev.muster.view.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.Rows;
import dev.muster.log.row.JobSettings;
import dev.muster.log.row.JobSettingsBuilder;
import dev.muster.log.row.RuleSettingsRow;
import dev.muster.log.row.RuleStateRow;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.view.explain.RuleEntry.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the entries of one job or node. A rule without a row in {@code rule-states} is quiet only if that stream is
 * whole and current; otherwise its state is unknown.
 */
final class Entries {

    private final Cluster cluster;
    private final Freshness freshness;
    private final @Nullable Layers layers;

    /** Both by the identity of a row in {@code rule-states}. */
    private final Map<List<?>, RuleStateRow> states = new HashMap<>();

    private final Map<List<?>, ViolationRow> lastResolved = new HashMap<>();

    /** @param asked picks the subjects that will be asked about */
    Entries(Cluster cluster, Freshness freshness, Predicate<Subject> asked) {
        this.cluster = cluster;
        this.freshness = freshness;
        layers = Layers.of(cluster.rows());
        for (RuleStateRow row : cluster.rows().ruleStates()) {
            if (asked.test(row.subject())) {
                states.put(row.identity(), row);
            }
        }
        for (ViolationRow episode : cluster.rows().episodes()) {
            if (episode.rule() != null && asked.test(episode.subject())) {
                note(episode);
            }
        }
    }

    /** An open violation fires, whatever {@code rule-states} says: the two streams are not read at one instant. */
    private void note(ViolationRow episode) {
        List<?> identity = episode.ruleAndSubject();
        if (!Rows.open(episode)) {
            lastResolved.putIfAbsent(identity, episode);
            return;
        }
        RuleStateRow known = states.get(identity);
        if (known == null || known.state() != RuleStateRow.State.FIRING) {
            states.put(
                    identity,
                    RuleStateRow.about(episode.rule(), episode.subject())
                            .state(RuleStateRow.State.FIRING)
                            .since(episode.since())
                            .firedAt(episode.firedAt())
                            .summary(episode.summary())
                            .build());
        }
    }

    /** The subjects for which a rule is excused, waiting or firing. */
    List<Subject> active(Rule rule) {
        return states.values().stream()
                .filter(row -> row.rule() == rule)
                .map(RuleStateRow::subject)
                .toList();
    }

    /** Why no rule can be called quiet, as a clause; null if one can. */
    @Nullable
    String doubt() {
        if (!current()) {
            return "the data is not current";
        }
        if (unwritten() != null) {
            return unwritten();
        }
        SourcesRow source = requireNonNull(cluster.source());
        if (source.incomplete() != null) {
            return "updates of " + SummaryText.list(source.incomplete()) + " were lost";
        }
        return source.quiet() == null
                ? null
                : "the sender of " + SummaryText.list(source.quiet()) + " may be dead, since it sends no heartbeats";
    }

    /** A replay that has ended is explained as of its end. */
    private boolean current() {
        return freshness.live() || freshness.state() == Freshness.State.ENDED;
    }

    private @Nullable String unwritten() {
        if (cluster.rulesDoubt() != null) {
            return cluster.rulesDoubt();
        }
        return layers == null
                ? "this output lacks the streams rule-states and rule-settings, as that of Muster 0.2.0 does"
                : null;
    }

    RuleEntry of(Rule rule, Subject subject) {
        JobId id = subject.jobId();
        WatchedJob job = id == null ? null : new WatchedJob(cluster.rows(), id);
        RuleEntryBuilder entry = RuleEntryBuilder.builder()
                .rule(rule)
                .namespace(subject.namespace())
                .job(subject.job())
                .group(subject.group())
                .node(subject.node())
                .nodeName(subject.nodeName())
                .device(subject.device())
                .notes(new ArrayList<>())
                .settings(Map.of());
        if (layers != null && !(job != null && job.removed() && layers.dependsOnMeta(subject))) {
            addSettings(entry, layers, subject, job);
        }
        List<?> identity = RuleStateRow.identity(rule, subject);
        RuleStateRow row = states.get(identity);
        String off = row != null || entry.settings().isEmpty() ? null : off(rule, entry.settings(), job);
        if (off != null) {
            return entry.state(State.OFF).reason(off).build();
        }
        if (row != null) {
            addState(entry, row);
        } else {
            addAbsence(entry, job == null ? null : job.figures(rule, subject));
        }
        Stream.ofNullable(job == null ? null : job.blindSpot(rule, subject.group()))
                .forEach(entry.notes()::add);
        ViolationRow last = lastResolved.get(identity);
        if (last != null && last.resolvedAt() != null && entry.state() != State.FIRING) {
            entry.notes()
                    .add("It last fired at %s, and resolved at %s."
                            .formatted(SummaryText.time(last.firedAt()), SummaryText.time(last.resolvedAt())));
        }
        return entry.build();
    }

    private void addSettings(RuleEntryBuilder entry, Layers layers, Subject subject, @Nullable WatchedJob job) {
        Rule rule = entry.rule();
        JobSettings own = job == null ? JobSettings.NONE : job.settings(rule);
        if (rule == Rule.REQUIRED && states.containsKey(RuleStateRow.identity(rule, subject))) {
            // The job's mark went with its row when it was removed, but the rule remembers it.
            own = JobSettingsBuilder.builder(own).required(true).build();
        }
        List<String> groups =
                subject.group() != null ? List.of(subject.group()) : job == null ? List.of() : job.groups();
        entry.settings(layers.resolve(rule, subject, groups, own));
        List<Integer> matching = layers.matching(subject, own);
        if (!matching.isEmpty()) {
            entry.override(matching.get(0));
        }
        matching.stream()
                .skip(1)
                .filter(number -> layers.sets(number, rule))
                .forEach(number -> entry.notes()
                        .add(
                                "Override %d matches too and has settings for this rule, but only the first match applies: override %d."
                                        .formatted(number, matching.get(0))));
    }

    private static @Nullable String off(Rule rule, Map<String, Setting> settings, @Nullable WatchedJob job) {
        Setting enabled = settings.get(Layers.ENABLED);
        if (enabled == null || Boolean.parseBoolean(enabled.value())) {
            return job == null ? null : job.exemption(rule, settings);
        }
        return switch (enabled.from()) {
            case RuleSettingsRow.DEFAULT ->
                "Neither the job nor the settings mark it as required, so stopping it pages nobody.";
            case RuleSettingsRow.SETTINGS -> "The settings turn it off.";
            default -> "It is turned off by " + enabled.from() + ".";
        };
    }

    private void addState(RuleEntryBuilder entry, RuleStateRow row) {
        State state = State.valueOf(row.state().name());
        entry.since(row.since()).firedAt(row.firedAt()).summary(row.summary());
        if (current()) {
            entry.state(state)
                    .reason(StateText.of(row, freshness.reference()))
                    .excuse(row.excuse())
                    .excuseEnds(row.excuseEnds())
                    .firesAt(row.firesAt())
                    .until(row.until())
                    .clearsAt(row.clearsAt());
        } else if (state == State.FIRING) {
            entry.state(state).reason(StateText.fired(row) + " The data is not current, so it may have ended since.");
        } else {
            // A source that is lost holds the clock, so no forecast would come true.
            entry.state(State.UNKNOWN).lastKnown(state).reason("It was " + state + ", but " + doubt() + ".");
        }
    }

    private void addAbsence(RuleEntryBuilder entry, @Nullable String figures) {
        if (doubt() == null) {
            entry.state(State.QUIET).reason(requireNonNullElse(figures, StateText.quiet(entry.rule())));
        } else if (unwritten() == null) {
            entry.state(State.UNKNOWN).lastKnown(State.QUIET).reason("It was quiet, but " + doubt() + ".");
        } else {
            entry.state(State.UNKNOWN).reason("No violation is on record, but it may be excused, waiting or off.");
        }
    }
}
