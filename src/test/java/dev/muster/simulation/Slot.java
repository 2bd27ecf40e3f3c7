package dev.muster.simulation;

import org.jspecify.annotations.Nullable;

/** One instance that a job asks for, whichever task fills it. */
final class Slot {
    final int number;
    /** In a system job, the node that it covers. */
    final @Nullable Node node;

    @Nullable
    Task task;
    /** The scheduler places no task before this. */
    int retryAt;

    private @Nullable Cause cause = Cause.NEW;
    private Truth.@Nullable Instance last;

    Slot(int number, @Nullable Node node) {
        this.number = number;
        this.node = node;
    }

    boolean filled() {
        return task != null && task.live();
    }

    boolean serves() {
        return task != null && task.serves();
    }

    boolean wanted() {
        if (task != null && task.live() && task.phase == Task.Phase.PAUSED) {
            return false;
        }
        return node == null || (node.ready() && !node.draining() && (node.eligible || filled() || stillNeeded()));
    }

    /** The work that stays on an ineligible node still needs a system job that has failed there. */
    private boolean stillNeeded() {
        return task != null && task.node.busy && (task.phase == Task.Phase.FAILED || task.phase == Task.Phase.LOST);
    }

    @Nullable
    Cause cause() {
        return cause;
    }

    /** A fault stays the cause until the instance serves again, whatever the scheduler then does about it. */
    void blame(Cause newCause) {
        if (cause == null || !cause.fault() || newCause.fault()) {
            cause = newCause;
        }
    }

    /** How the instance stands at the end of this second. */
    Truth.Instance observe(int now) {
        boolean wanted = wanted();
        boolean serving = wanted && serves();
        if (!wanted || serving) {
            cause = wanted ? null : Cause.NEW;
        }
        if (wanted && !serving && last != null && !last.wanted()) {
            cause = Cause.NEW;
        }
        int since = last != null && last.wanted() == wanted && last.serving() == serving ? last.since() : now;
        int wantedSince = last != null && last.wanted() == wanted ? last.wantedSince() : now;
        String name = node == null ? Integer.toString(number) : node.name;
        last = new Truth.Instance(name, wanted, serving, wanted ? cause : null, since, wantedSince, absence());
        return last;
    }

    private Truth.@Nullable Absence absence() {
        if (node == null || wanted() || serves()) {
            return null;
        }
        if (node.ready()) {
            return Truth.Absence.DRAINED;
        }
        return node.shutDown ? Truth.Absence.SHUT_DOWN : Truth.Absence.LOST;
    }
}
