package dev.muster.scheduler.nomad;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.Fields;
import dev.muster.input.Limits;
import dev.muster.input.Projection;
import dev.muster.state.cluster.PortRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Reads the static ports that a group asks for, an allocation holds and a node keeps for itself. */
final class StaticPorts {
    /** That of a group's, a task's or an allocation's {@code Networks}. */
    static final Projection NETWORK =
            Projection.of().with("ReservedPorts", Projection.of("Value", "HostNetwork", "IgnoreCollision"));

    static final Projection SHARED = Projection.of().with("Networks", NETWORK).with("Ports", Projection.of("Value"));

    private StaticPorts() {}

    /** A port with {@code ignore_collision} rules no node out. */
    static List<String> ofGroup(Fields group) {
        return texts(Stream.concat(
                        Stream.of(group), group.get("Tasks").items().stream().map(task -> task.get("Resources")))
                .flatMap(owner -> reserved(owner).stream())
                .filter(port -> !port.get("IgnoreCollision").bool(false))
                .map(StaticPorts::spell));
    }

    /** {@code Ports} names no network and has the dynamic ports too, so it only stands in for {@code Networks}. */
    static List<String> ofAllocation(Fields allocated) {
        Fields shared = allocated.get("Shared");
        List<String> held = new ArrayList<>();
        if (shared.get("Networks").present()) {
            reserved(shared).forEach(port -> held.add(spell(port)));
        } else {
            shared.get("Ports")
                    .items()
                    .forEach(port -> held.add(port.get("Value").token()));
        }
        allocated.get("Tasks").forEach((name, task) -> reserved(task).forEach(port -> held.add(spell(port))));
        return held.isEmpty() ? List.of() : texts(held.stream());
    }

    static List<String> ofNode(Fields node) {
        return texts(Stream.concat(
                spell(
                        PortRange.EVERY_NETWORK,
                        node.get("ReservedResources").get("Networks").get("ReservedHostPorts")),
                node.get("NodeResources").get("NodeNetworks").items().stream()
                        .flatMap(network -> network.get("Addresses").items().stream())
                        .flatMap(address -> spell(address.get("Alias").text(""), address.get("ReservedPorts")))));
    }

    private static List<Fields> reserved(Fields owner) {
        List<Fields> ports = new ArrayList<>();
        owner.get("Networks")
                .items()
                .forEach(network -> ports.addAll(network.get("ReservedPorts").items()));
        return ports;
    }

    private static String spell(Fields port) {
        return requireNonNullElse(port.get("HostNetwork").nonEmpty(), PortRange.DEFAULT_NETWORK) + ":"
                + port.get("Value").token();
    }

    /** Splits a list such as {@code 22,8000-8100}. */
    private static Stream<String> spell(String network, Fields list) {
        return list.prose().isEmpty()
                ? Stream.empty()
                : Arrays.stream(list.prose().split(",")).map(range -> network + ":" + range);
    }

    /** What is unreadable or past the limit is left out, which errs towards more room. */
    private static List<String> texts(Stream<String> spelled) {
        return spelled.flatMap(text -> PortRange.parse(text).stream())
                .map(PortRange::toString)
                .distinct()
                .limit(Limits.PORTS)
                .toList();
    }
}
