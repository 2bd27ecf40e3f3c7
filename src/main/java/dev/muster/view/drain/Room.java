package dev.muster.view.drain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.KnownNode;
import dev.muster.log.read.Rows;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.Needs;
import dev.muster.log.row.NodeRow;
import dev.muster.log.row.NodeSpecRow;
import dev.muster.rules.ClientStatusRule;
import dev.muster.rules.Counts;
import dev.muster.rules.coverage.Constraints;
import dev.muster.rules.coverage.Requirements;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.PortRange;
import dev.muster.state.cluster.Requirement;
import dev.muster.state.cluster.Resources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for nodes that could take the replacements of a group. Every count errs towards more room, so it can prove that
 * they do not fit, but never that they do.
 */
final class Room {
    /** What a search can show. */
    enum Finding {
        POSSIBLE,
        STRANDED,
        UNKNOWN
    }

    /** The result of a search, and the nodes whose room it counted on. */
    record Search(Finding finding, List<String> nodes) {
        /** Also stands in where no search is needed. */
        static final Search POSSIBLE = new Search(Finding.POSSIBLE, List.of());
    }

    /** A node that takes new work, with the ports that it reserves and those that its tasks hold. */
    private record Host(
            Node node, Resources capacity, Resources allocated, List<PortRange> reserved, List<PortRange> held) {
        Host(Node node, Resources capacity, Resources allocated) {
            this(node, capacity, allocated, ports(capacity), ports(allocated));
        }

        long places(Resources each, List<PortRange> ports) {
            return Math.min(
                    Math.min(
                            places(capacity.cpu(), allocated.cpu(), each.cpu()),
                            places(capacity.memory(), allocated.memory(), each.memory())),
                    Math.min(places(capacity.cores(), allocated.cores(), each.cores()), places(ports)));
        }

        /** Each address of a host network gives a static port to one task. */
        private long places(List<PortRange> ports) {
            List<String> addresses = node.capabilities().getOrDefault(Requirement.Kind.HOST_NETWORK, List.of());
            long places = Integer.MAX_VALUE;
            for (PortRange port : ports) {
                long free = Math.max(1, Collections.frequency(addresses, port.network())) - holders(port);
                places = reserved.stream().anyMatch(port::overlaps) ? 0 : Math.min(places, Math.max(0, free));
            }
            return places;
        }

        /** Counts the holders of one contested port, since those of different ports can share an address. */
        private long holders(PortRange wanted) {
            return held.stream()
                    .filter(wanted::overlaps)
                    .mapToLong(each -> Collections.frequency(held, each))
                    .max()
                    .orElse(0);
        }

        private static long places(long capacity, long allocated, long each) {
            return capacity == 0 || each == 0 ? Integer.MAX_VALUE : Math.max(0, capacity - allocated) / each;
        }
    }

    /**
     * The static part of a group's placement needs. It is the cache key for matching hosts, since most groups share it.
     */
    private record Filter(
            List<String> datacenters, @Nullable String pool, List<Constraint> constraints, List<Requirement> requires) {
        boolean admits(Node node) {
            return ClientStatusRule.inDatacenters(datacenters, requireNonNullElse(node.datacenter(), ""))
                    && ClientStatusRule.inPool(pool, node.pool())
                    && Constraints.hold(constraints, node)
                    && Requirements.firstUnmet(requires, node).isEmpty();
        }
    }

    private final Drain drain;
    private final Rows rows;
    private final Map<String, Node> described = new HashMap<>();
    private final List<Host> hosts = new ArrayList<>();

    /** The nodes that may take new work, but of which too little is known. */
    private final Set<String> undescribed = new HashSet<>();

    private final Map<Filter, List<Host>> admitted = new HashMap<>();

    Room(Drain drain) {
        this.drain = drain;
        this.rows = drain.cluster().rows();
        new TreeMap<>(rows.nodes()).values().forEach(this::add);
    }

    private void add(KnownNode known) {
        NodeRow row = known.row();
        if (row == null) {
            // A node that was removed lingers in the rows of the tasks that it lost.
            if (rows.placementsOn(known.id()).stream().anyMatch(job -> Counts.total(job.serving()) > 0)) {
                undescribed.add(known.id());
            }
            return;
        }
        boolean takesWork = row.status() == NodeStatus.READY && row.eligible() && !drain.draining(known);
        NodeSpecRow spec = rows.specs().get(known.id());
        if (spec == null) {
            if (takesWork) {
                undescribed.add(known.id());
            }
            return;
        }
        Node node = Node.of(row.node(), new Stamp(0, Instant.EPOCH))
                .name(row.name())
                .datacenter(row.datacenter())
                .pool(row.pool())
                .attributes(spec.attributes())
                .capabilities(working(spec, row))
                .build();
        described.put(node.id(), node);
        if (takesWork) {
            hosts.add(new Host(node, spec.capacity(), requireNonNullElse(row.allocated(), Resources.NONE)));
        }
    }

    /** The scheduler places nothing on a driver that is unhealthy. */
    private static Map<Requirement.Kind, List<String>> working(NodeSpecRow spec, NodeRow row) {
        List<String> unhealthy = requireNonNullElse(row.unhealthyDrivers(), List.of());
        Map<Requirement.Kind, List<String>> working = new HashMap<>(spec.capabilities());
        working.computeIfPresent(
                Requirement.Kind.DRIVER,
                (kind, drivers) -> drivers.stream()
                        .filter(driver -> !unhealthy.contains(driver))
                        .toList());
        return working;
    }

    /** Searches the nodes that are not {@code leaving}, and stops as soon as there are enough places. */
    Search search(ServiceGroup group, int replacements, Set<String> leaving) {
        if (replacements == 0) {
            return Search.POSSIBLE;
        }
        Needs needs = group.job.needs();
        Needs.OfGroup own = needs == null ? null : needs.groups().get(group.name);
        if (needs == null || own == null || described.isEmpty()) {
            return new Search(Finding.UNKNOWN, List.of());
        }
        List<Spread> spreads = spreads(group, needs, own, leaving);
        List<PortRange> ports = ports(own.resources());
        List<String> used = new ArrayList<>();
        long found = 0;
        for (Host host : admitted(needs, own)) {
            long places = leaving.contains(host.node().id()) ? 0 : host.places(own.resources(), ports);
            for (Spread spread : spreads) {
                places = Math.min(places, spread.places(host.node()));
            }
            if (places == 0) {
                continue;
            }
            used.add(host.node().id());
            found += places;
            for (Spread spread : spreads) {
                spread.offer(host.node(), places);
            }
            if (found >= replacements && spreads.stream().allMatch(spread -> spread.taken() >= replacements)) {
                return new Search(Finding.POSSIBLE, used);
            }
        }
        return new Search(leaving.containsAll(undescribed) ? Finding.STRANDED : Finding.UNKNOWN, List.of());
    }

    private static List<PortRange> ports(Resources resources) {
        return resources.ports().stream()
                .flatMap(text -> PortRange.parse(text).stream())
                .toList();
    }

    private List<Host> admitted(Needs needs, Needs.OfGroup own) {
        return admitted.computeIfAbsent(
                new Filter(
                        needs.datacenters(),
                        needs.pool(),
                        Stream.concat(needs.constraints().stream(), own.constraints().stream())
                                .toList(),
                        // A kind from a newer Muster is read as null.
                        own.requires().stream()
                                .filter(each -> each.kind() != null)
                                .toList()),
                filter -> hosts.stream()
                        .filter(host -> filter.admits(host.node()))
                        .toList());
    }

    /** A job's constraint keeps all its tasks apart, and a group's only its own. */
    private List<Spread> spreads(ServiceGroup group, Needs needs, Needs.OfGroup own, Set<String> leaving) {
        List<Spread> ofJob = Spread.among(needs.constraints());
        List<Spread> ofGroup = Spread.among(own.constraints());
        if (ofJob.isEmpty() && ofGroup.isEmpty()) {
            return List.of();
        }
        for (ClientStatusRow row : rows.placements(group.id)) {
            Node node = described.get(row.node());
            if (node != null
                    && !leaving.contains(row.node())
                    && !drain.draining(requireNonNull(rows.nodes().get(row.node())))) {
                ofJob.forEach(spread -> spread.hold(node, Counts.total(row.serving())));
                ofGroup.forEach(spread -> spread.hold(node, Counts.of(row.serving(), group.name)));
            }
        }
        return Stream.concat(ofJob.stream(), ofGroup.stream()).toList();
    }
}
