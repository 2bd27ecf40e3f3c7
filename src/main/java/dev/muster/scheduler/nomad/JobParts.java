package dev.muster.scheduler.nomad;

import static java.util.Objects.requireNonNull;

import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Requirement;
import dev.muster.state.cluster.Resources;
import dev.muster.state.cluster.Schedule;

/** Packs the parts of a {@link JobSpec} whose types all formats share. */
final class JobParts {
    private JobParts() {}

    static void pack(Group group, Packer out) {
        out.text(group.name()).number(group.count());
        out.optional(group.budget(), JobParts::pack).list(group.constraints(), JobParts::pack);
        out.list(group.requirements(), JobParts::pack).number(group.healthyDeadlineMillis());
        out.number(group.migrateMaxParallel()).optional(group.resources(), JobParts::pack);
    }

    static void pack(Resources resources, Packer out) {
        out.number(resources.cpu()).number(resources.memory());
    }

    private static void pack(Requirement requirement, Packer out) {
        out.constant(requirement.kind()).text(requirement.name()).number(requirement.count());
        out.list(requirement.constraints(), JobParts::pack);
    }

    static void pack(Budget budget, Packer out) {
        out.constant(budget.kind()).number(Double.doubleToLongBits(budget.amount()));
    }

    static void pack(Constraint constraint, Packer out) {
        out.text(constraint.attribute()).text(constraint.operator()).text(constraint.value());
    }

    static Group unpackGroup(Unpacker in) {
        return new Group(
                in.text(),
                (int) in.number(),
                in.optional(JobParts::unpackBudget),
                in.list(JobParts::unpackConstraint),
                in.list(JobParts::unpackRequirement),
                in.number(),
                (int) in.number(),
                in.optional(JobParts::unpackResources));
    }

    static Resources unpackResources(Unpacker in) {
        return new Resources(in.number(), in.number());
    }

    private static Requirement unpackRequirement(Unpacker in) {
        return new Requirement(
                requireNonNull(in.constant(Requirement.Kind.class)),
                in.text(),
                (int) in.number(),
                in.list(JobParts::unpackConstraint));
    }

    static Budget unpackBudget(Unpacker in) {
        return new Budget(requireNonNull(in.constant(Budget.Kind.class)), Double.longBitsToDouble(in.number()));
    }

    static Constraint unpackConstraint(Unpacker in) {
        return new Constraint(in.text(), in.text(), in.text());
    }

    static void pack(Schedule schedule, Packer out) {
        out.texts(schedule.crons()).text(schedule.timeZone()).flag(schedule.enabled());
    }

    static Schedule unpackSchedule(Unpacker in) {
        return new Schedule(in.texts(), in.text(), in.flag());
    }
}
