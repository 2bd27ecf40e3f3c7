package dev.muster.state.cluster;

/**
 * An amount of CPU and memory. A figure that is not reported is 0.
 *
 * @param cpu in the scheduler's unit, which for Nomad is MHz
 * @param memory in MB
 */
public record Resources(long cpu, long memory) {
    public static final Resources NONE = new Resources(0, 0);

    public Resources plus(Resources other) {
        return new Resources(cpu + other.cpu, memory + other.memory);
    }

    public Resources minus(Resources other) {
        return new Resources(cpu - other.cpu, memory - other.memory);
    }

    /** The larger of each figure. */
    public Resources max(Resources other) {
        return new Resources(Math.max(cpu, other.cpu), Math.max(memory, other.memory));
    }
}
