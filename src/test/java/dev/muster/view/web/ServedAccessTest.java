package dev.muster.view.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.Routes;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServedAccessTest {
    private static final Duration STALE_AFTER = Duration.ofSeconds(30);

    @ParameterizedTest
    @CsvSource({"job, web", "node, a"})
    void shouldFindRunsWhileLongScansTakeEveryTurn(String kind, String name, @TempDir Path folder) throws Exception {
        new WrittenOutput(folder)
                .write(
                        Given.ended(),
                        Given.node("a").build(),
                        Given.service("web", 1, 1, 0),
                        Given.run("web", "t1", "a").build());
        try (BackgroundReader reader = BackgroundReader.afterFirstReading(Given.reading(folder), STALE_AFTER)) {
            ServedAccess busy = new ServedAccess(reader, null, new Semaphore(0), new Semaphore(1));

            Reply reply = new Routes(STALE_AFTER)
                    .run("status", List.of(Map.entry(kind, name), Map.entry("json", "true")), busy, false);

            assertThat(reply.out()).contains("\"task\":\"t1\"");
        }
    }
}
