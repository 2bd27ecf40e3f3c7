package dev.muster.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.Called;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Drains judged on what the first release wrote, which says nothing of room, pace or uptime. */
class StoredOutputTest {
    @TempDir
    static Path scratch;

    private static Path output;

    @BeforeAll
    static void unpack() throws IOException {
        output = Fixture.unpack(Fixture.RELEASES.resolve("1/replay.zip"), scratch)
                .file("out");
    }

    private static Called ask(String command, String args) {
        return Called.command(command, output, ("--allow-stale " + args).split(" "));
    }

    /** Each of the clients 1 to 3 holds two of the six instances of {@code web}, whose budget is two. Client 1 drains. */
    @ParameterizedTest
    @CsvSource({
        "drain-check, client-1,                                    0, Room elsewhere is not known for: default/web",
        "drain-check, --paced client-1 client-2,                   1, 4 here",
        "drain-check, --require-room client-1,                     3, do not say what default/web (app) needs",
        "drain-check, --require-room --allow default/web client-1, 0, SAFE",
        "drain-plan,  --paced client-1 client-2 client-3,          1, 2 nodes BLOCKED",
        "drain-plan,  --require-room client-1 client-2,            3, do not say what default/web (app) needs"
    })
    void shouldAssumeNothingThatTheRowsLack(String command, String args, int exit, String says) {
        Called called = ask(command, args);

        assertThat(called.out()).contains(says);
        assertThat(called.exit()).isEqualTo(exit);
    }

    @ParameterizedTest
    @ValueSource(strings = {"drain-check", "drain-plan"})
    void shouldNotPretendToApplyMinUptime(String command) throws IOException {
        Path config = Files.writeString(scratch.resolve("uptime.yaml"), "rules: {availability: {minUptime: 5m}}");

        Called called = ask(command, "--config " + config + " client-1");

        assertThat(called.out()).contains("does not apply minUptime");
        assertThat(called.exit()).isEqualTo(3);
    }
}
