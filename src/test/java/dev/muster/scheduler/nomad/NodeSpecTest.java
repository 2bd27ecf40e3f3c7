package dev.muster.scheduler.nomad;

import static dev.muster.scheduler.nomad.Events.json;
import static dev.muster.scheduler.nomad.Events.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.Decoded;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.Requirement;
import dev.muster.state.cluster.Resources;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSpecTest {
    private static Node read(ObjectNode node) {
        byte[] line = Events.frame(1, node).getBytes(StandardCharsets.UTF_8);
        return Frame.read(Frame.parse(line), 0, new Decoded(null))
                .nodes()
                .get(0)
                .node();
    }

    @ParameterizedTest
    @CsvSource({
        "nomad-autoscaler, draining, ineligible, Node marked as ineligible for scheduling;Node drain strategy set, true",
        "nomad-autoscaler, complete, ineligible, Node drain complete;Node heartbeat missed, true",
        "nomad-autoscaler, complete, eligible, Node drain complete, false",
        "nomad-autoscaler, complete, ineligible, Node drain complete;Node marked as ineligible for scheduling, false",
        "nomad-autoscaler, canceled, ineligible, Node drain disabled, false",
        "patching, complete, ineligible, Node drain complete, false"
    })
    void shouldRetireFromTheAutoscalersDrainUntilItReturnsToService(
            String by, String status, String eligibility, String events, boolean retiring) {
        ObjectNode node = node(1, "n1").put("SchedulingEligibility", eligibility);
        node.putObject("LastDrain").put("Status", status).putObject("Meta").put("drained_by", by);
        Arrays.stream(events.split(";"))
                .forEach(message -> node.withArray("/Events").addObject().put("Message", message));

        assertThat(read(node).retiring()).isEqualTo(retiring);
    }

    @Test
    void shouldRetireByItsOwnMeta() {
        assertThat(read(node(1, "n1").set("Meta", json("{\"muster_retiring\": \"true\"}")))
                        .retiring())
                .isTrue();
    }

    @Test
    void shouldTakeOnlyTheFirstRegistrationForTheTimeOfJoining() {
        ObjectNode node = json(Events.recorded("node.json"));
        assertThat(read(node).joinedAt()).isEqualTo("2026-12-25T11:56:01Z");

        node.withObject("/Events/0").put("Message", "Node re-registered");
        assertThat(read(node).joinedAt()).isNull();
    }

    @Test
    void shouldNameTheDetectedDriversThatAreUnhealthy() {
        Node node = read(node(1, "n1").set("Drivers", json("""
                {"docker": {"Detected": true, "Healthy": false, "HealthDescription": "Failed to connect to docker daemon"},
                 "exec": {"Detected": true, "Healthy": true}, "qemu": {"Detected": false, "Healthy": false}}""")));

        assertThat(node.unhealthyDrivers()).isEqualTo(Map.of("docker", "Failed to connect to docker daemon"));
        assertThat(node.capabilities().get(Requirement.Kind.DRIVER)).containsExactly("docker", "exec");
    }

    @Test
    void shouldOfferTheCoresAndPortsThatItDoesNotReserve() {
        ObjectNode node = json(Events.recorded("node.json"));
        node.withObject("/ReservedResources/Cpu")
                .putArray("ReservedCpuCores")
                .add(0)
                .add(7);
        node.withObject("/ReservedResources/Networks").put("ReservedHostPorts", "22, 8000-8100,junk");

        assertThat(read(node).capacity()).isEqualTo(new Resources(100_000, 100_000, 1, List.of("*:22", "*:8000-8100")));
        assertThat(read(node).capabilities().get(Requirement.Kind.HOST_NETWORK)).containsExactly("default", "default");
    }
}
