package dev.muster.view.drain;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.reading;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.source;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.read.OutputReader;
import dev.muster.log.row.SourceState;
import dev.muster.rules.Policy;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrainQuestionTest {
    @TempDir
    Path folder;

    @Test
    void shouldWaitOutRowsThatAreBetweenTwoWrites() throws IOException {
        WrittenOutput output = new WrittenOutput(folder)
                .write(source(SourceState.LIVE, END), node("a").build());
        DrainQuestion question = new DrainQuestion(
                new NodeSelection(List.of("a"), null, null),
                new DrainOptions(false, false, false, List.of(), false, Duration.ZERO, Duration.ZERO),
                Policy.DEFAULTS,
                END);
        try (OutputReader reader = OutputReader.open(reading(folder), OutputReader.STATE, Duration.ofSeconds(30))) {
            assertThat(question.ask(reader.read(), END).settled()).isFalse();

            output.write(
                    source(SourceState.LIVE, END.plusSeconds(1)), service("web", 1, 1, 0), service("busy", 1, 0, 0));
            assertThat(question.ask(reader.read(), END).settled()).isFalse();

            // Now another job is between two writes, but it added up a moment ago, and is not on the node.
            output.write(on("web", "a", 1).build(), service("busy", 1, 1, 0));
            assertThat(DrainAnswer.of(List.of("a"), question.ask(reader.read(), END))
                            .verdict())
                    .isEqualTo(DrainAnswer.Verdict.UNSAFE);
        }
    }
}
