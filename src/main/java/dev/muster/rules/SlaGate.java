package dev.muster.rules;

import dev.muster.input.update.Disruption;
import dev.muster.state.Reason;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Peloton's gate: decides which changes to a service's instances may go ahead.
 *
 * <p>Each change sees the two sets as the changes before it left them, so ask in ascending order of instance.
 */
public final class SlaGate {
    /** The answer for one instance. */
    public enum Verdict {
        ALLOWED,
        DENIED,
        RETRY
    }

    /**
     * An instance as it stands.
     *
     * @param known whether both its state and its goal are known
     */
    public record Standing(
            boolean known, boolean meantToRun, @Nullable String desiredTask, long desiredSpecVersion) {}

    private final @Nullable Integer limit;
    private final SortedSet<Integer> unavailable;
    private final SortedSet<Integer> killed;

    /** Starts from two disjoint sets of instances. Only a null limit is no limit; 0 refuses. */
    public SlaGate(@Nullable Integer limit, Collection<Integer> unavailable, Collection<Integer> killed) {
        this.limit = limit;
        this.unavailable = new TreeSet<>(unavailable);
        this.killed = new TreeSet<>(killed);
    }

    public Verdict ask(Disruption.Change change, Standing standing) {
        int instance = change.instance();
        if (change.goal() == Disruption.Goal.DELETE) {
            unavailable.remove(instance);
            killed.remove(instance);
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

    private boolean hasRoomFor(int instance) {
        return limit == null || unavailable.contains(instance) || unavailable.size() < limit;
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
        into.add(instance);
        return Verdict.ALLOWED;
    }

    /** The instances that spend budget, ascending. */
    public List<Integer> unavailable() {
        return List.copyOf(unavailable);
    }

    /** The instances that are down on purpose and spend none, ascending. */
    public List<Integer> killed() {
        return List.copyOf(killed);
    }
}
