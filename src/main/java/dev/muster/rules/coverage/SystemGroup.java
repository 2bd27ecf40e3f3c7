package dev.muster.rules.coverage;

import dev.muster.log.row.SystemGroupStats;
import dev.muster.rules.Allowance;
import dev.muster.rules.Counts;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.SummaryText;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.UpdatePhase;
import dev.muster.state.coverage.CoveredJob;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.Replica;
import dev.muster.state.coverage.Replica.State;
import dev.muster.state.coverage.ReplicaSums;
import dev.muster.state.coverage.ReplicaSumsBuilder;
import dev.muster.state.job.GroupState;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Excuse;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One group of a system job at one instant, held against its budget. */
final class SystemGroup {
    private final CoveredJob covered;
    private final Policy policy;
    private final Placement job;
    private final String name;
    private final ReplicaSums sums;
    private final long now;
    private final int serving;
    private final int desired;
    private final Allowance allowance;

    /** Whether it has served or failed. A job that is wholly out passes its past on to groups that a release renames. */
    private final boolean tried;

    /** The nodes that fit it, less the retiring ones. */
    private final int fitting;

    /** Whether it sets no budget and has not lately served on several nodes, as a pool that has shrunk to one has. */
    private final boolean solitary;

    private final long retention;

    /** When a rolling update stops being an excuse because nothing serves. */
    private final long outageGraceEnds;

    private SystemGroup(CoveredJob covered, String name, ReplicaSums sums, Policy policy, long now) {
        this.covered = covered;
        this.policy = policy;
        this.job = covered.placement();
        this.name = name;
        this.sums = sums;
        this.now = now;
        retention = policy.retention().toMillis();
        tried = sums.tried()
                || (covered.servedUntil() > 0
                        && covered.groups().values().stream().noneMatch(SystemGroup::serves));
        fitting = Counts.total(sums.counts()) - count(State.SURPLUS, State.RETIRING, State.CRASHED_RETIRING);
        serving = count(State.SERVING, State.SURPLUS);
        desired = fitting - count(State.LOST);

        Group declared = job.group(name);
        Subject subject = Subject.of(job.id()).group(name).build();
        Budget budget = declared != null && declared.budget() != null
                ? declared.budget()
                : policy.settings(Rule.SYSTEM_OUTAGE, subject, job.meta()).maxUnavailable();
        allowance = budget == null ? new Allowance(null, false) : Allowance.of(budget, desired);
        solitary = budget == null && sharedUntil() == 0;
        outageGraceEnds = serving > 0
                ? RuleContext.NEVER
                : since(sums.outageSince())
                        + policy.settings(Rule.AVAILABILITY, subject, job.meta())
                                .outageGraceMillis(declared, desired, sums.millisToServe());
    }

    /** The groups that some node fits, by name. */
    static List<SystemGroup> of(CoveredJob job, Policy policy, long now) {
        return new TreeMap<>(job.groups())
                .entrySet().stream()
                        .filter(group -> !group.getValue().counts().isEmpty())
                        .map(group -> new SystemGroup(job, group.getKey(), group.getValue(), policy, now))
                        .toList();
    }

    private static boolean serves(ReplicaSums group) {
        return group.counts().containsKey(State.SERVING) || group.counts().containsKey(State.SURPLUS);
    }

    /** It does not run out while the group serves nowhere, or time alone would end the outage. */
    private long sharedUntil() {
        if (serving > 1) {
            return RuleContext.NEVER;
        }
        long until = sums.sharedUntil() == RuleContext.NEVER ? now + retention : sums.sharedUntil();
        return (serving > 0 && until <= now) ? 0 : until;
    }

    /** Whether it is one node's own agent, which is needed only while that node is. */
    private boolean nodeAgent() {
        return solitary && fitting == 1;
    }

    String name() {
        return name;
    }

    /** The condition of {@code system-outage}. */
    boolean overBudget() {
        int lacking = count(State.MISSING, State.DRAINED, State.RESUMING, State.SHUT_DOWN, State.OVERDUE)
                + unexcusedUpdates();
        return (servesNowhere() && missedOn() > 0) || !allowance.covers(lacking);
    }

    /**
     * Whether a firing episode stays open although {@link #overBudget} is false. Switching the nodes off, or adding one
     * whose grace runs, brings nothing back.
     */
    boolean stillOut() {
        return servesNowhere() && fitting > (nodeAgent() ? count(State.DRAINED, State.SHUT_DOWN) : 0);
    }

    private boolean servesNowhere() {
        return tried && !allowance.accepts(serving);
    }

    /** The nodes that are up or were lost, and have no excuse for lacking it. */
    private int missedOn() {
        // An agent's node stays excused while its successor joins.
        boolean agent = solitary && fitting - count(State.JOINING) == 1;
        return count(State.MISSING, State.RETURNING, State.OVERDUE, State.LOST, State.CRASHED_RETIRING)
                + (agent ? 0 : count(State.DRAINED, State.RESUMING))
                + unexcusedUpdates();
    }

    private int unexcusedUpdates() {
        return outageGraceEnds <= now ? count(State.UPDATING) : 0;
    }

    /** When time alone will next change its answers, if no replica changes. */
    long nextChange() {
        long excuseEnds = (count(State.UPDATING) > 0 && outageGraceEnds > now) ? outageGraceEnds : RuleContext.NEVER;
        return sharedUntil() > now ? Math.min(excuseEnds, sharedUntil()) : excuseEnds;
    }

    /** The first excuse at whose end it is {@link #overBudget} if no replica changes; null if there is none. */
    @Nullable
    Excuse excuse() {
        if (sums.lapses().isEmpty() || (serving > 0 && allowance.limit() == null)) {
            return null;
        }
        NavigableMap<Long, List<Replica.Lapse>> byTime = new TreeMap<>();
        sums.lapses()
                .keySet()
                .forEach(lapse -> byTime.computeIfAbsent(lapse.time(), time -> new ArrayList<>())
                        .add(lapse));
        if (outageGraceEnds > now && outageGraceEnds != RuleContext.NEVER) {
            byTime.putIfAbsent(outageGraceEnds, List.of());
        }
        Map<State, Integer> counts = new HashMap<>(sums.counts());
        ReplicaSums later = ReplicaSumsBuilder.builder(timed()).counts(counts).build();
        for (Map.Entry<Long, List<Replica.Lapse>> step : byTime.entrySet()) {
            for (Replica.Lapse lapse : step.getValue()) {
                Counts.add(counts, lapse.from(), -Counts.of(sums.lapses(), lapse));
                Counts.add(counts, lapse.to(), Counts.of(sums.lapses(), lapse));
            }
            if (new SystemGroup(covered, name, later, policy, step.getKey()).overBudget()) {
                boolean update = step.getValue().stream().allMatch(lapse -> lapse.from() == State.UPDATING);
                return new Excuse(update ? Excuse.Kind.UPDATE : Excuse.Kind.GRACE, step.getKey());
            }
        }
        return null;
    }

    /** The sums with their stopwatches started or stopped. */
    ReplicaSums timed() {
        boolean nothingServes = serving == 0 && fitting + count(State.CRASHED_RETIRING) > 0;
        boolean exceeded = nothingServes || !allowance.covers(unavailable());
        return ReplicaSumsBuilder.builder(sums)
                .sharedUntil(sharedUntil())
                .outageSince(nothingServes ? since(sums.outageSince()) : 0)
                .overBudgetSince(exceeded ? since(sums.overBudgetSince()) : 0)
                .build();
    }

    SystemGroupStats stats() {
        boolean overBudget = overBudget();
        boolean starting = serving == 0 && !overBudget && count(State.JOINING) > 0;
        boolean neverMissed = !tried || fitting + count(State.CRASHED_RETIRING) == count(State.SHUT_DOWN);
        return new SystemGroupStats(
                GroupState.of(starting, overBudget, serving == 0),
                desired,
                serving,
                unavailable(),
                allowance.limit(),
                allowance.outageAllowed() || nodeAgent() || neverMissed,
                nodeAgent(),
                (job.phase(name) == UpdatePhase.ROLLING || count(State.UPDATING) > 0) ? Boolean.TRUE : null);
    }

    /**
     * @param nodes the names of those that lack it
     * @param task the id of a task on one of them that does not serve
     */
    Finding finding(@Nullable Episode episode, List<String> nodes, @Nullable String task) {
        String what = servesNowhere()
                ? "serves nowhere"
                : "is missing on %d of %s, over its budget of %d,"
                        .formatted(unavailable(), SummaryText.count(desired, "node"), allowance.limit());
        StringJoiner why = new StringJoiner(", ");
        describe(
                why,
                "not serving",
                State.MISSING,
                State.JOINING,
                State.RETURNING,
                State.RESUMING,
                State.CRASHED_RETIRING);
        describe(why, "not back from an update", State.UPDATING);
        describe(why, "drained", State.DRAINED);
        describe(why, "shut down", State.SHUT_DOWN, State.OVERDUE);
        describe(why, "lost", State.LOST);
        long downSince = ViolationLifecycle.downSince(episode, since(sums.overBudgetSince()));
        return Finding.of("System job %s%s %s since %s%s: %s%s."
                        .formatted(
                                job.id(),
                                job.groups().size() > 1 ? " (group " + name + ")" : "",
                                what,
                                SummaryText.time(downSince),
                                nodes.isEmpty() ? "" : " (" + SummaryText.list(nodes) + ")",
                                why,
                                SummaryText.seeTask(task)))
                .desired(desired)
                .available(serving)
                .unavailable(unavailable())
                .maxUnavailable(allowance.limit())
                .nodes(SummaryText.listed(nodes))
                .downSince(downSince)
                .build();
    }

    private void describe(StringJoiner why, String words, State... states) {
        if (count(states) > 0) {
            why.add(SummaryText.count(count(states), "node") + " " + words);
        }
    }

    private int unavailable() {
        return desired - count(State.SERVING);
    }

    private long since(long stopwatch) {
        return stopwatch == 0 ? now : stopwatch;
    }

    private int count(State... states) {
        int count = 0;
        for (State state : states) {
            count += Counts.of(sums.counts(), state);
        }
        return count;
    }
}
