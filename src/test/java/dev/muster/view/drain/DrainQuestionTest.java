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
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.rules.Policy;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrainQuestionTest {
    @TempDir
    Path folder;

    @Test
    void shouldWaitOutRowsThatAreBetweenTwoWrites() throws IOException {
        WrittenOutput output = new WrittenOutput(folder)
                .write(source(SourceState.LIVE, END), node("a").build());
        DrainQuestion question = new DrainQuestion(
                new NodeSelection(List.of("a"), null, null),
                new DrainOptions(false, false, false, List.of(), false, false, Duration.ZERO),
                Policy.DEFAULTS,
                END);
        try (OutputReader reader = OutputReader.open(reading(folder), OutputReader.STATE, Duration.ofSeconds(30))) {
            assertThat(question.ask(reader.read(), Map.of(), END).settled()).isFalse();

            output.write(
                    source(SourceState.LIVE, END.plusSeconds(1)), service("web", 1, 1, 0), service("busy", 1, 0, 0));
            assertThat(question.ask(reader.read(), Map.of(), END).settled()).isFalse();

            // Now another job is between two writes, but it added up a moment ago, and is not on the node.
            output.write(on("web", "a", 1).build(), service("busy", 1, 1, 0));
            assertThat(DrainAnswer.of(List.of("a"), question.ask(reader.read(), Map.of(), END))
                            .verdict())
                    .isEqualTo(DrainAnswer.Verdict.UNSAFE);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "incomplete, false, false, UNKNOWN",
        "incomplete, true,  false, UNKNOWN",
        "incomplete, false, true,  SAFE",
        "quiet,      false, false, UNKNOWN",
        "quiet,      false, true,  UNKNOWN",
        "quiet,      true,  false, SAFE"
    })
    void shouldNotAnswerFromASenderThatHasLostUpdatesOrMayBeDead(
            String doubt, boolean allowStale, boolean allowGaps, DrainAnswer.Verdict verdict) throws IOException {
        WrittenOutput output = new WrittenOutput(folder)
                .write(source(SourceState.LIVE, END), node("a").build());
        DrainQuestion question = new DrainQuestion(
                new NodeSelection(List.of("a"), null, null),
                new DrainOptions(false, false, false, List.of(), allowStale, allowGaps, Duration.ZERO),
                Policy.DEFAULTS,
                END);
        try (OutputReader reader = OutputReader.open(reading(folder), OutputReader.STATE, Duration.ofSeconds(30))) {
            question.ask(reader.read(), Map.of(), END);
            SourcesRowBuilder later = SourcesRowBuilder.builder(source(SourceState.LIVE, END.plusSeconds(1)));
            List<String> topic = List.of("kafka:updates");
            output.write((doubt.equals("quiet") ? later.quiet(topic) : later.incomplete(topic)).build());

            Evidence evidence = question.ask(reader.read(), Map.of(), END);
            assertThat(DrainAnswer.of(List.of("a"), evidence).verdict()).isEqualTo(verdict);
            assertThat(evidence.reasons()).allMatch(reason -> reason.contains("kafka:updates"));
            assertThat(evidence.freshness().values())
                    .singleElement()
                    .matches(fresh -> fresh.text().contains("kafka:updates"));
        }
    }
}
