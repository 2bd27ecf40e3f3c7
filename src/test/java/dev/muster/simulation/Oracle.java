package dev.muster.simulation;

import dev.muster.simulation.Truth.Absence;
import dev.muster.simulation.Truth.Instance;

/**
 * Says from the truth of one second whether a rule's condition may hold, and whether it must.
 *
 * <p>It may if enough is missing, excused or not. It must if enough is <em>overdue</em>. An instance that is new, or
 * that an update replaces, is overdue {@code max(grace, updateGrace, healthyDeadline)} after it last served or became
 * wanted; and as soon as its grace is over and nothing has served for {@code outageGrace}, which a group of one may
 * stretch. One that is missing for any other cause is overdue at once.
 *
 * <p>The time counts for each instance, because a healthy update may keep a group over budget for as long as it takes,
 * with other instances at each step.
 */
record Oracle(JobSpec job, Timings settings, Truth.Group group, int second) {
    /** What is known of a condition. */
    enum Holds {
        NO,
        MAYBE,
        YES;

        static Holds of(boolean may, boolean must) {
            return must ? YES : may ? MAYBE : NO;
        }

        static Holds exactly(boolean holds) {
            return of(holds, holds);
        }
    }

    static Oracle at(Simulation simulation, JobSpec job, int second) {
        return new Oracle(job, simulation.settings(), simulation.truth().at(job.name(), second), second);
    }

    Holds availability() {
        return Holds.of(breached(group.count(Instance::missing)), breached(group.count(this::overdue)));
    }

    /** Surplus tasks make up for some of the missing. */
    private boolean breached(int missing) {
        return !job.tolerates(missing - group.surplus(), group.serving(), group.wanted());
    }

    Holds required() {
        return Holds.exactly(job.required() && group.instances().isEmpty());
    }

    /** This rule has no {@code outageGrace}. */
    Holds coverage(String node) {
        return Holds.of(
                group.count(each -> each.name().equals(node) && each.missing()) > 0,
                group.count(each -> each.name().equals(node) && overdueByItself(each)) > 0);
    }

    Holds systemOutage() {
        return Holds.of(out(group.count(Instance::missing)), out(group.count(this::overdue)));
    }

    private boolean out(int missing) {
        int drained = absent(Absence.DRAINED);
        int lost = absent(Absence.LOST);
        boolean missed = missing + lost > 0 || (drained > 0 && !job.nodeAgent());
        boolean servesNowhere = group.serving() == 0 && group.servedUntil() > 0 && missed;
        return !job.unlimited()
                && (servesNowhere || missing + drained + absent(Absence.SHUT_DOWN) > job.maxUnavailable(desired()));
    }

    private int absent(Absence absence) {
        return group.count(each -> each.absence() == absence);
    }

    private int desired() {
        return job.system() ? group.instances().size() - absent(Absence.LOST) : group.wanted();
    }

    /** Nothing has served since the group became wanted, and its grace runs. */
    boolean starting() {
        return group.wanted() > 0
                && group.servedUntil() <= group.wantedSince()
                && second < group.wantedSince() + settings.grace();
    }

    private boolean overdue(Instance instance) {
        return overdueByItself(instance)
                || (instance.missing()
                        && second >= instance.wantedSince() + settings.grace()
                        && second >= outageSince() + outageExcuse());
    }

    private int outageSince() {
        return job.system() ? group.servedUntil() : Math.max(group.servedUntil(), group.wantedSince());
    }

    private int outageExcuse() {
        int release = group.secondsToServe() == null ? job.healthyDeadline() : 2 * group.secondsToServe();
        return Math.max(settings.outageGrace(), desired() == 1 ? release : 0);
    }

    private boolean overdueByItself(Instance instance) {
        return instance.missing()
                && (!instance.cause().excusable()
                        || second >= instance.since() + Math.max(settings.grace(), settings.updateExcuse(job)));
    }
}
