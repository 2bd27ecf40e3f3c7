package dev.muster.rules;

import dev.muster.input.update.Disruption;
import dev.muster.state.cluster.Reason;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Peloton's admission check for a disruption budget: decides which changes to a service's instances may go ahead.
 *
 * <p>An allowed change updates the sets, and so affects the next. Ask in ascending order of instance for a repeatable
 * result.
 */
public final class SlaGate {
    /** The answer for one instance. */
    public enum Verdict {
        ALLOWED,
        DENIED,
        RETRY
    }

    /**
     * The current state and goal of an instance.
     *
     * @param known whether both its state and its goal are known
     */
    public record Standing(
            boolean known, boolean meantToRun, @Nullable String desiredTask, long desiredSpecVersion) {}

    private final Allowance allowance;
    private final SortedSet<Integer> unavailable;
    private final SortedSet<Integer> killed;
    private final Set<Integer> warmingUp;

    /**
     * Starts from three disjoint sets of instances.
     *
     * @param limit null for no limit; 0 denies every change that spends budget
     * @param warmingUp those that have served for less than {@code minUptime}. As in Aurora, they count against changes
     *     to other instances. A change to one of them still needs budget, since it does serve
     */
    public SlaGate(
            @Nullable Integer limit,
            Collection<Integer> unavailable,
            Collection<Integer> killed,
            Collection<Integer> warmingUp) {
        this.warmingUp = new HashSet<>(warmingUp);
        // Peloton's rule goes by the count alone, so it lets the last instance go if the limit covers that.
        this.allowance = new Allowance(limit, true);
        this.unavailable = new TreeSet<>(unavailable);
        this.killed = new TreeSet<>(killed);
    }

    public Verdict ask(Disruption.Change change, Standing standing) {
        int instance = change.instance();
        if (change.goal() == Disruption.Goal.DELETE) {
            unavailable.remove(instance);
            killed.remove(instance);
            warmingUp.remove(instance);
            return Verdict.ALLOWED;
        }
        if (change.goal() == Disruption.Goal.STOP) {
            return allow(instance, killed);
        }
        Reason reason = change.reason();
        if (reason == null) {
            return standing.known() ? askWithoutReason(change, standing) : Verdict.RETRY;
        }
        return switch (reason) {
            case MAINTENANCE, SLA_AWARE_RESTART -> hasRoomFor(instance) ? allow(instance, unavailable) : Verdict.DENIED;
            case UPDATE, FAILURE -> allow(instance, unavailable);
            case NODE_FAILURE, PREEMPTION, RESTART, DEADLINE, REQUEST -> allow(instance, killed);
        };
    }

    /**
     * Like {@link #ask(Disruption.Change, Standing)}, but returns RETRY if the change would be denied with the other
     * {@code inDoubt} instances, whose health is unknown, counted as down.
     */
    public Verdict ask(Disruption.Change change, Standing standing, Set<Integer> inDoubt) {
        if (!inDoubt.isEmpty() && hasRoomFor(change.instance())) {
            Set<Integer> atWorst = new HashSet<>(inDoubt);
            atWorst.remove(change.instance());
            atWorst.removeAll(killed);
            atWorst.addAll(unavailable);
            List<Integer> stillWarming =
                    warmingUp.stream().filter(each -> !atWorst.contains(each)).toList();
            if (new SlaGate(allowance.limit(), atWorst, killed, stillWarming).ask(change, standing) == Verdict.DENIED) {
                return Verdict.RETRY;
            }
        }
        return ask(change, standing);
    }

    private boolean hasRoomFor(int instance) {
        int othersWarmingUp = warmingUp.size() - Counts.one(warmingUp.contains(instance));
        return unavailable.contains(instance) || allowance.covers(unavailable.size() + othersWarmingUp + 1);
    }

    private Verdict askWithoutReason(Disruption.Change change, Standing standing) {
        if (change.desiredTask() != null && !change.desiredTask().equals(standing.desiredTask())) {
            return allow(change.instance(), killed);
        }
        Long version = change.desiredSpecVersion();
        if (version != null && version != standing.desiredSpecVersion()) {
            boolean inPlace = version.equals(change.specVersion());
            return inPlace ? Verdict.ALLOWED : allow(change.instance(), killed);
        }
        boolean runs = change.goal() == Disruption.Goal.RUN || standing.meantToRun();
        return runs ? allow(change.instance(), unavailable) : Verdict.ALLOWED;
    }

    private Verdict allow(int instance, Set<Integer> into) {
        unavailable.remove(instance);
        killed.remove(instance);
        warmingUp.remove(instance);
        into.add(instance);
        return Verdict.ALLOWED;
    }

    /** The instances that spend budget, ascending. */
    public List<Integer> spending() {
        return Stream.concat(unavailable.stream(), warmingUp.stream()).sorted().toList();
    }

    /** The instances that are down or have been allowed to go down, ascending. */
    public List<Integer> unavailable() {
        return List.copyOf(unavailable);
    }

    /** The instances that are down on purpose and spend none, ascending. */
    public List<Integer> killed() {
        return List.copyOf(killed);
    }
}
