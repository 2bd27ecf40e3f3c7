package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.state.cluster.Resources;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@link Resources}: what a group asks for, what an allocation holds, and what a node offers. */
final class ResourceSums {
    /** The resource fields of nodes and allocations. A job's tasks use other names. */
    static final Projection AMOUNTS = Projection.of()
            .with("Cpu", Projection.of("CpuShares", "ReservedCores", "ReservableCpuCores", "ReservedCpuCores"))
            .with("Memory", Projection.of("MemoryMB"));

    private ResourceSums() {}

    static Resources ofGroup(Fields group) {
        Peak peak = new Peak();
        for (Fields task : group.get("Tasks").items()) {
            Fields asked = task.get("Resources");
            peak.add(
                    task.get("Lifecycle"),
                    new Resources(
                            amount(asked.get("CPU")),
                            amount(asked.get("MemoryMB")),
                            amount(asked.get("Cores")),
                            List.of()));
        }
        return peak.total().withPorts(StaticPorts.ofGroup(group));
    }

    static Resources ofAllocation(Fields allocation) {
        Fields allocated = allocation.get("AllocatedResources");
        Map<String, Fields> hooks = allocated.get("TaskLifecycles").entries();
        Peak peak = new Peak();
        allocated
                .get("Tasks")
                .forEach((name, task) -> peak.add(
                        hooks.get(name),
                        amounts(
                                task,
                                task.get("Cpu").get("ReservedCores").items().size())));
        return peak.total().withPorts(StaticPorts.ofAllocation(allocated));
    }

    static Resources ofNode(Fields node) {
        Fields total = node.get("NodeResources");
        Fields reserved = node.get("ReservedResources");
        Set<Long> cores = new HashSet<>();
        total.get("Cpu").get("ReservableCpuCores").items().forEach(core -> cores.add(core.whole()));
        reserved.get("Cpu").get("ReservedCpuCores").items().forEach(core -> cores.remove(core.whole()));
        return amounts(total, cores.size())
                .minus(amounts(reserved, 0))
                .max(Resources.NONE)
                .withPorts(StaticPorts.ofNode(node));
    }

    private static Resources amounts(Fields owner, int cores) {
        return new Resources(
                amount(owner.get("Cpu").get("CpuShares")),
                amount(owner.get("Memory").get("MemoryMB")),
                cores,
                List.of());
    }

    /** Limited, so that no sum overflows. */
    private static long amount(Fields number) {
        return Math.max(0, Math.min(number.whole(0), Integer.MAX_VALUE));
    }

    /** Nomad reserves the sidecars' resources plus the largest of the prestart, main and poststop phases. */
    private static final class Peak {
        private Resources throughout = Resources.NONE;
        private Resources before = Resources.NONE;
        private Resources during = Resources.NONE;
        private Resources after = Resources.NONE;

        void add(@Nullable Fields lifecycle, Resources task) {
            if (lifecycle == null
                    || !lifecycle.present()
                    || lifecycle.get("Hook").is("poststart")) {
                during = during.plus(task);
            } else if (lifecycle.get("Hook").is("poststop")) {
                after = after.plus(task);
            } else if (lifecycle.get("Sidecar").bool(false)) {
                throughout = throughout.plus(task);
            } else {
                before = before.plus(task);
            }
        }

        Resources total() {
            return throughout.plus(before.max(during).max(after));
        }
    }
}
