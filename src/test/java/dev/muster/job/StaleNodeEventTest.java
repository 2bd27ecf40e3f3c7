package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.scheduler.nomad.Events;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StaleNodeEventTest {
    private static String node(long index, boolean draining) {
        return Events.frame(index, Events.node(index, "n1").put("Drain", draining));
    }

    @ParameterizedTest
    @CsvSource({"true, maintenance", "false, request"})
    void shouldNotChangeWhyATaskStops(boolean draining, String reason) throws Exception {
        ObjectNode stopped = Events.allocation(30, "a").put("DesiredStatus", "stop");
        stopped.putObject("DesiredTransition").put("Migrate", true);
        try (Rig rig = new Rig("")) {
            rig.feed(Events.frame(10, Events.job(10, 0, 1)));
            rig.feed(Events.frame(12, Events.allocation(12, "a")));
            rig.feed(node(20, draining));
            rig.restore(config -> config);
            rig.feed(node(15, !draining));
            rig.feed(Events.frame(30, stopped));
            rig.end();

            assertThat(rig.rows("runs"))
                    .extracting(row -> row.path("reason").asText())
                    .containsExactly(reason);
        }
    }
}
