package dev.muster.scheduler.nomad;

import static dev.muster.scheduler.nomad.Events.allocation;
import static dev.muster.scheduler.nomad.Events.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.state.cluster.Task;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureReasonReaderTest {
    /** Events are separated by commas. An equals sign is followed by the event's exit code or its text. */
    private static ObjectNode process(ObjectNode allocation, String name, String state, String events) {
        ObjectNode process = Events.task(allocation, name, state);
        ArrayNode list = process.withArrayProperty("Events");
        for (String each : events.split(", ", -1)) {
            String[] parts = (each + "=").split("=", -1);
            ObjectNode event = list.addObject().put("Type", parts[0]).put("Time", Events.nanos(list.size()));
            switch (parts[0]) {
                case "Terminated" -> event.put("ExitCode", parts[1]);
                case "Restarting" ->
                    event.put("StartDelay", Duration.ofSeconds(15).toNanos());
                case "Killing" -> event.put("DisplayMessage", parts[1]).put("FailsTask", !parts[1].isEmpty());
                default -> event.put("DisplayMessage", parts[1]).put("RestartReason", parts[1]);
            }
        }
        return process;
    }

    private static Task read(ObjectNode allocation) {
        return new History().frame(10, job(10, 0, 1)).frame(20, allocation).task("a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            failed   | dead    | Driver Failure=no binary, Not Restarting=gave up, Alloc Unhealthy=late | no binary
            failed   | dead    | Template=Missing: kv.block(db), Killing=Template failed: 403          | Template failed: 403
            failed   | dead    | Started, Terminated=0, Not Restarting=gave up                         | exit code 0
            pending  | pending | Received, Template=Missing: kv.block(db), Alloc Unhealthy=late        | Missing: kv.block(db)
            pending  | pending | Driver=Downloading image                                              | Downloading image
            pending  | pending | Driver Failure=no such image, Restarting, Driver=Downloading image    | no such image
            pending  | pending | Started, Terminated=3, Restarting                                     | exit code 3
            pending  | pending | Started, Restart Signaled=healthcheck: up, Terminated=130, Restarting | healthcheck: up
            running  | running | Template=Missing: kv.block(db), Started                               |
            running  | running | Started, Terminated=3, Restarting, Started                            |
            complete | dead    | Started, Terminated=3, Restarting, Started, Killing, Terminated=130   |
            complete | dead    | Started, Terminated=3, Restarting, Started, Terminated=0              |
            """)
    void shouldPickTheEventThatExplainsTheAllocation(String status, String state, String events, String expected) {
        ObjectNode allocation = allocation(20, "a").put("ClientStatus", status);
        process(allocation, "main", state, events).put("Failed", status.equals("failed"));

        assertThat(read(allocation).message()).isEqualTo(expected == null ? null : "task main: " + expected);
    }

    @Test
    void shouldNotBlameTheExitOfARequestedRestart() {
        ObjectNode allocation = allocation(20, "a").put("ClientStatus", "pending");
        process(allocation, "main", "pending", "Started, Restart Signaled=User requested, Terminated=130, Restarting");

        assertThat(read(allocation).message()).isEqualTo("restarted by a person");
    }

    @Test
    void shouldNameAHelperThatIsDownAndSayWhenItRestarts() {
        ObjectNode allocation = allocation(20, "a");
        Events.sidecar(allocation, "pending");
        process(allocation, "proxy", "pending", "Started, Terminated=2, Restarting");

        assertThat(read(allocation))
                .extracting(Task::message, Task::nextTry)
                .containsExactly("task proxy: exit code 2", Events.START.plusSeconds(3 + 15));
    }

    @Test
    void shouldNameTheTaskThatFailedAndNotOneThatWentWithIt() {
        ObjectNode allocation = allocation(20, "a").put("ClientStatus", "failed");
        process(allocation, "main", "dead", "Started, Terminated=1, Restarting, Sibling Task Failed, Killing");
        process(allocation, "worker", "dead", "Setup Failure=no volume").put("Failed", true);

        assertThat(read(allocation).message()).isEqualTo("task worker: no volume");
    }
}
