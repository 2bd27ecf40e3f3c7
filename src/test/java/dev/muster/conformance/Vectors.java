package dev.muster.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.Decoded;
import dev.muster.input.update.Update;
import dev.muster.log.Json;
import dev.muster.scheduler.LineDecoder;
import dev.muster.scheduler.Schedulers;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Loads the cases of one rule. Their expected values came from running the original scheduler's code.
 *
 * <p>With {@code -Dmuster.conformance=FOLDER} they are read from {@code FOLDER/NAME.jsonl}, not from the bundled files.
 */
final class Vectors {
    /** One case. */
    record Case(String name, JsonNode input, JsonNode expected) {}

    private Vectors() {}

    static Stream<DynamicTest> check(String rule, Consumer<Case> check) {
        return check(load(rule).stream(), check);
    }

    static Stream<DynamicTest> check(Stream<Case> cases, Consumer<Case> check) {
        return DynamicTest.stream(cases, Case::name, check::accept);
    }

    static List<Case> load(String rule) {
        try (InputStream in = open(rule)) {
            List<Case> cases = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .map(line -> Json.parse(line.getBytes(StandardCharsets.UTF_8)))
                    .map(line ->
                            new Case(line.required("name").asText(), line.required("input"), line.required("expected")))
                    .toList();
            assertThat(cases).as("cases of %s", rule).isNotEmpty();
            return cases;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static InputStream open(String rule) throws IOException {
        String folder = System.getProperty("muster.conformance", "");
        return folder.isEmpty()
                ? new GZIPInputStream(
                        requireNonNull(Vectors.class.getResourceAsStream("/conformance/" + rule + ".jsonl.gz")))
                : Files.newInputStream(Path.of(folder, rule + ".jsonl"));
    }

    static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    static List<Integer> numbers(JsonNode array) {
        return array.valueStream().map(JsonNode::intValue).toList();
    }

    /** Starts a line of Muster's own format. */
    static ObjectNode line(String kind) {
        return JsonNodeFactory.instance.objectNode().put("kind", kind).put("time", "2026-01-01T00:00:00Z");
    }

    /** The one update of a line, through the decoder that the job uses. */
    static Update decode(JsonNode line) {
        Decoded decoded =
                new LineDecoder(Schedulers.AUTO).decode(line.toString().getBytes(StandardCharsets.UTF_8), null);
        assertThat(decoded.cause()).isNull();
        assertThat(decoded.updates()).hasSize(1);
        return decoded.updates().get(0);
    }
}
