package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.state.cluster.Requirement;
import dev.muster.state.cluster.Requirement.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads what a task group needs of a node, and what a node has, beyond what constraints say. */
final class GroupRequirements {
    private static final Projection PORT = Projection.of("HostNetwork", "Value", "IgnoreCollision");
    static final Projection GROUP = Projection.of()
            .with("Volumes", Projection.mapOf(Projection.of("Type", "Source", "PerAlloc")))
            .with("Networks", Projection.of("Mode").with("ReservedPorts", PORT).with("DynamicPorts", PORT));
    static final Projection TASK = Projection.of("Driver", "Lifecycle")
            .with(
                    "Resources",
                    Projection.of("CPU", "MemoryMB", "Cores")
                            .with("Networks", StaticPorts.NETWORK)
                            .with("Devices", Projection.of("Name", "Count", "Constraints")));
    static final Projection NODE = Projection.of()
            .with("Drivers", Projection.mapOf(Projection.of("Detected", "Healthy", "HealthDescription")))
            .with("HostVolumes", Projection.mapOf(Projection.of()))
            .with("HostNetworks", Projection.mapOf(Projection.of()))
            .with("CSINodePlugins", Projection.mapOf(Projection.of()));
    static final Projection NODE_RESOURCES = Projection.of()
            .with("Networks", Projection.of("Mode"))
            .with("NodeNetworks", Projection.of().with("Addresses", Projection.of("Alias", "ReservedPorts")));

    private GroupRequirements() {}

    static List<Requirement> read(Fields group) {
        Set<Requirement> all = new LinkedHashSet<>();
        for (Fields task : group.get("Tasks").items()) {
            add(all, Kind.DRIVER, task.get("Driver").text(""));
            all.addAll(task.get("Resources")
                    .get("Devices")
                    .list(device -> new Requirement(
                            Kind.DEVICE,
                            device.get("Name").text(""),
                            device.get("Count").count(1),
                            JobSpec.constraints(device))));
        }
        // Sorted for a stable result, since Go serializes maps in any order.
        for (Fields volume : new TreeMap<>(group.get("Volumes").entries()).values()) {
            if (volume.get("Type").is("csi")) {
                all.add(CsiVolume.ANY_PLUGIN);
            } else {
                add(all, Kind.HOST_VOLUME, volume.get("Source").text(""));
            }
        }
        for (Fields network : group.get("Networks").items()) {
            if (!network.get("Mode").is("host") && !network.get("Mode").is("none")) {
                add(all, Kind.NETWORK_MODE, network.get("Mode").text(""));
            }
            Stream.of("ReservedPorts", "DynamicPorts")
                    .flatMap(ports -> network.get(ports).items().stream())
                    .map(port -> port.get("HostNetwork"))
                    .filter(name -> !name.is("default"))
                    .forEach(name -> add(all, Kind.HOST_NETWORK, name.text("")));
        }
        return List.copyOf(all);
    }

    private static void add(Set<Requirement> all, Kind kind, String name) {
        if (!name.isEmpty()) {
            all.add(Requirement.of(kind, name));
        }
    }

    static Map<Kind, List<String>> capabilities(Fields node) {
        Map<Kind, List<String>> capabilities = new HashMap<>();
        if (node.get("Drivers").present()) {
            Map<String, Fields> drivers = node.get("Drivers").entries();
            drivers.values().removeIf(driver -> !driver.get("Detected").bool(false));
            capabilities.put(Kind.DRIVER, sorted(drivers.keySet()));
        }
        capabilities.put(Kind.HOST_VOLUME, keys(node.get("HostVolumes")));
        capabilities.put(Kind.CSI_PLUGIN, keys(node.get("CSINodePlugins")));
        Fields resources = node.get("NodeResources");
        Fields networks = resources.get("NodeNetworks");
        capabilities.put(Kind.HOST_NETWORK, networks.present() ? aliases(networks) : keys(node.get("HostNetworks")));
        if (resources.get("Networks").present()) {
            Set<String> modes = new HashSet<>();
            for (Fields network : resources.get("Networks").items()) {
                modes.add(network.get("Mode").text(""));
            }
            capabilities.put(Kind.NETWORK_MODE, sorted(modes));
        }
        return capabilities;
    }

    /** A host network is listed once for each of its addresses. One that matches no address cannot be used. */
    private static List<String> aliases(Fields networks) {
        List<String> aliases = new ArrayList<>();
        for (Fields network : networks.items()) {
            for (Fields address : network.get("Addresses").items()) {
                aliases.add(address.get("Alias").text(""));
            }
        }
        return sorted(aliases);
    }

    private static List<String> keys(Fields map) {
        return sorted(map.entries().keySet());
    }

    private static List<String> sorted(Collection<String> names) {
        String[] sorted = names.toArray(new String[0]);
        Arrays.sort(sorted);
        return List.of(sorted);
    }
}
