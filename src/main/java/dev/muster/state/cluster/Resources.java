package dev.muster.state.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * An amount of what nodes offer and tasks hold. A figure that is not reported is 0.
 *
 * @param cpu in the scheduler's unit, which for Nomad is MHz
 * @param memory in MB
 * @param cores whole cores, each for one task alone
 * @param ports static ports as {@link PortRange} writes them, sorted, and once for each holder. In a node's capacity,
 *     those that it keeps for itself
 */
public record Resources(long cpu, long memory, long cores, List<String> ports) {
    public static final Resources NONE = new Resources(0, 0);

    /** A record of an earlier release has no ports. */
    public Resources {
        ports = ports == null || ports.isEmpty()
                ? List.of()
                : ports.stream().sorted().toList();
    }

    public Resources(long cpu, long memory) {
        this(cpu, memory, 0, List.of());
    }

    public Resources withPorts(List<String> others) {
        return new Resources(cpu, memory, cores, others);
    }

    public Resources plus(Resources other) {
        List<String> both = other.ports.isEmpty()
                ? ports
                : Stream.concat(ports.stream(), other.ports.stream()).toList();
        return new Resources(cpu + other.cpu, memory + other.memory, cores + other.cores, both);
    }

    /** Undoes {@link #plus}. A port that two tasks held stays, once. */
    public Resources minus(Resources other) {
        List<String> rest = new ArrayList<>(ports);
        other.ports.forEach(rest::remove);
        return new Resources(cpu - other.cpu, memory - other.memory, cores - other.cores, rest);
    }

    /** The larger of each figure, with the ports of this one. */
    public Resources max(Resources other) {
        return new Resources(
                Math.max(cpu, other.cpu), Math.max(memory, other.memory), Math.max(cores, other.cores), ports);
    }
}
