package dev.muster.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import dev.muster.testing.OneJob;
import dev.muster.testing.Output;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The schema of Muster's own format, docs/inputs.md and the decoder agree. */
class InputSchemaTest {
    private static final Set<String> COMMON = Schemas.fields(Schemas.INPUT.json());

    static List<String> kinds() {
        return Schemas.texts(Schemas.INPUT.json().at("/properties/kind/enum"));
    }

    @Test
    void shouldFitTheStoryAndTheManualsExamplesAsTheDecoderDoes() {
        List<String> examples = Manual.pages().stream()
                .flatMap(page -> new Manual(Manual.read(page)).examples("json").stream())
                .flatMap(String::lines)
                .filter(line -> line.contains("\"kind\""))
                .toList();
        Schema closed = Schemas.INPUT.closed();

        assertThat(examples).isNotEmpty();
        Stream.concat(examples.stream(), Story.updates().stream()).forEach(line -> {
            assertThat(closed.validate(Output.json(line))).as(line).isEmpty();
            assertThat(OneJob.decode(line).cause()).as(line).isNull();
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'kind':'pod'",
                "'kind':'job'",
                "'kind':'job','job':''",
                "'kind':'job','job':'j','type':'cron'",
                "'kind':'job','job':'j','groups':[{'count':-1}]",
                "'kind':'job','job':'j','groups':[{'count':100001}]",
                "'kind':'job','job':'j','groups':[{'maxUnavailable':'120%'}]",
                "'kind':'job','job':'j','created':'2026-03-02T10:00:00'",
                "'kind':'task','job':'j','task':'t'",
                "'kind':'devices','node':'n'",
                "'kind':'disruption','job':'j','request':'r','changes':[{}]"
            })
    void shouldRefuseWhatTheDecoderRefuses(String fields) {
        String line = ("{'time':'2026-03-02T10:00:00Z'," + fields + "}").replace('\'', '"');

        assertThat(Schemas.INPUT.published().validate(Output.json(line))).isNotEmpty();
        assertThat(OneJob.decode(line).cause()).isNotNull();
    }

    @Test
    void shouldHaveTheKindsOfTheManual() {
        assertThat(Manual.page("inputs.md").names("`kind`")).hasSameElementsAs(kinds());
    }

    @Test
    void shouldHaveTheFieldsThatOnlyTheJournalHas() {
        String decoder = Manual.read(Path.of("src/main/java/dev/muster/scheduler/muster/JournalLines.java"));
        String projection = String.join("", Manual.find("PROJECTION = ([^;]+);", decoder));

        assertThat(Schemas.fields(Schemas.INPUT.part("journal")))
                .hasSameElementsAs(Manual.find("\"(\\w+)\"", projection));
    }

    /** A name is a field if a value of no use to any field gets the update rejected. Every word in the code is tried. */
    @ParameterizedTest
    @MethodSource("kinds")
    void shouldHaveTheFieldsThatTheDecoderReads(String kind) {
        Set<String> described = new HashSet<>(COMMON);
        described.addAll(Schemas.INPUT.fieldsAtAnyDepth(kind));
        Set<String> candidates = new HashSet<>(described);
        Manual.files("src/main/java/dev/muster/scheduler/muster", ".java")
                .forEach(file -> candidates.addAll(Manual.find("\"(\\w+)\"", Manual.read(file))));

        Set<String> read = new HashSet<>();
        Story.updates().stream()
                .map(Output::json)
                .filter(update -> update.get("kind").asText().equals(kind))
                .forEach(update -> objects(update)
                        // In a map, such as a node's attributes, any name counts.
                        .filter(object -> !rejected(update, object, "surprise"))
                        .forEach(object -> candidates.stream()
                                .filter(name -> rejected(update, object, name))
                                .forEach(read::add)));

        // A window's match refuses every unknown name, and so looks like a map.
        Story.updates().stream()
                .map(Output::json)
                .filter(update -> update.get("kind").asText().equals(kind) && update.has("match"))
                .forEach(update -> update.get("match").fieldNames().forEachRemaining(read::add));

        assertThat(read).hasSameElementsAs(described);
    }

    private static Stream<ObjectNode> objects(JsonNode value) {
        Stream<ObjectNode> inner = value.valueStream().toList().stream().flatMap(InputSchemaTest::objects);
        return value instanceof ObjectNode object ? Stream.concat(Stream.of(object), inner) : inner;
    }

    private static boolean rejected(JsonNode update, ObjectNode part, String name) {
        JsonNode before = part.replace(name, Output.json("[[]]"));
        boolean rejected = OneJob.decode(update).cause() != null;
        if (before == null) {
            part.remove(name);
        } else {
            part.set(name, before);
        }
        return rejected;
    }
}
