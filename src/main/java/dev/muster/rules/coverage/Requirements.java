package dev.muster.rules.coverage;

import dev.muster.log.row.Absence;
import dev.muster.rules.Glob;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.Requirement;
import java.util.List;
import java.util.Optional;

/** Decides whether a node has what a group needs, as Nomad's scheduler does before it looks for room. */
public final class Requirements {
    private Requirements() {}

    /** The first that the node does not meet. A driver, plugin or device that is only unhealthy is still there. */
    public static Optional<Requirement> firstUnmet(List<Requirement> requirements, Node node) {
        return requirements.stream()
                .filter(requirement -> !met(requirement, node))
                .findFirst();
    }

    private static boolean met(Requirement requirement, Node node) {
        if (requirement.kind() == Requirement.Kind.DEVICE) {
            return DeviceRequests.matching(requirement, node) >= requirement.count();
        }
        List<String> present = node.capabilities().get(requirement.kind());
        String name = Constraints.resolve(requirement.name(), node);
        return present == null || (name != null && present.stream().anyMatch(each -> Glob.matches(name, each)));
    }

    static Absence absence(Requirement requirement) {
        return switch (requirement.kind()) {
            case DRIVER -> Absence.MISSING_DRIVER;
            case HOST_VOLUME -> Absence.MISSING_HOST_VOLUME;
            case CSI_PLUGIN -> Absence.MISSING_CSI_PLUGIN;
            case HOST_NETWORK -> Absence.MISSING_HOST_NETWORK;
            case NETWORK_MODE -> Absence.MISSING_NETWORK_MODE;
            case DEVICE -> Absence.MISSING_DEVICE;
        };
    }
}
