package dev.muster.state.cluster;

import dev.muster.state.Labels;
import java.util.List;

/**
 * Something that a node must have before a group can be placed on it.
 *
 * @param name a host network's may be a {@code ${...}} reference to the node, and a CSI plugin's is {@code *} for any
 * @param count how many devices; 1 for the other kinds
 * @param constraints what each device must meet
 */
public record Requirement(Kind kind, String name, int count, List<Constraint> constraints) {
    /** What the name names. */
    public enum Kind {
        DRIVER,
        HOST_VOLUME,
        CSI_PLUGIN,
        HOST_NETWORK,
        NETWORK_MODE,
        DEVICE;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }

    public static Requirement of(Kind kind, String name) {
        return new Requirement(kind, name, 1, List.of());
    }
}
