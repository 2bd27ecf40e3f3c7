package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.state.cluster.Resources;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads CPU and memory: what a group asks for, what an allocation holds, and what a node offers. */
final class ResourceSums {
    /** The resource fields of nodes and allocations. A job's tasks use other names. */
    static final Projection AMOUNTS =
            Projection.of().with("Cpu", Projection.of("CpuShares")).with("Memory", Projection.of("MemoryMB"));

    private ResourceSums() {}

    static Resources ofGroup(Fields group) {
        Peak peak = new Peak();
        for (Fields task : group.get("Tasks").items()) {
            Fields asked = task.get("Resources");
            peak.add(task.get("Lifecycle"), new Resources(amount(asked.get("CPU")), amount(asked.get("MemoryMB"))));
        }
        return peak.total();
    }

    static Resources ofAllocation(Fields allocation) {
        Fields allocated = allocation.get("AllocatedResources");
        Map<String, Fields> hooks = allocated.get("TaskLifecycles").entries();
        Peak peak = new Peak();
        allocated.get("Tasks").forEach((name, task) -> peak.add(hooks.get(name), amounts(task)));
        return peak.total();
    }

    static Resources ofNode(Fields node) {
        return amounts(node.get("NodeResources"))
                .minus(amounts(node.get("ReservedResources")))
                .max(Resources.NONE);
    }

    private static Resources amounts(Fields owner) {
        return new Resources(
                amount(owner.get("Cpu").get("CpuShares")),
                amount(owner.get("Memory").get("MemoryMB")));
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
