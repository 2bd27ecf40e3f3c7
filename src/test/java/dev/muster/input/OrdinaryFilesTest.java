package dev.muster.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.muster.log.Json;
import dev.muster.scheduler.LineDecoder;
import dev.muster.scheduler.Schedulers;
import dev.muster.testing.Output;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every way of saving a sample gives the clean sample's updates, as a file and as a message. */
class OrdinaryFilesTest {
    private static final LineDecoder DECODER = new LineDecoder(Schedulers.AUTO);
    private static final Set<String> ENUMS =
            Set.of(("kind type status state goal reason operator updateStatus maxUnavailable"
                            + " Topic Type Status State ClientStatus DesiredStatus SchedulingEligibility Operand"
                            + " setField cause desired_state prev_state")
                    .split(" ", -1));

    @TestFactory
    Stream<DynamicTest> shouldGiveTheCleanResult() {
        return Schedulers.names().stream().flatMap(format -> {
            List<String> lines = Samples.of(format);
            List<String> clean = readFile(utf8(String.join("\n", lines) + "\n"));
            assertThat(clean).hasSizeGreaterThan(20);
            return variants(lines).entrySet().stream()
                    .map(variant -> DynamicTest.dynamicTest(format + ", " + variant.getKey(), () -> {
                        assertThat(readFile(variant.getValue())).isEqualTo(clean);
                        assertThat(describe(DECODER.decode(variant.getValue(), null)))
                                .isEqualTo(clean);
                    }));
        });
    }

    private static Map<String, byte[]> variants(List<String> lines) {
        String windows = String.join("\r\n", lines) + "\r\n";
        String array = "[" + String.join(",", lines) + "]";
        Map<String, byte[]> variants = new LinkedHashMap<>();
        variants.put("blank lines and no final newline", utf8("\n" + String.join("\n \t\n", lines)));
        variants.put("joined files with byte order marks", utf8("\uFEFF" + String.join("\r\n\uFEFF", lines)));
        variants.put("no newlines", utf8(String.join("", lines)));
        variants.put("UTF-16", ("\uFEFF" + windows).getBytes(StandardCharsets.UTF_16LE));
        variants.put("UTF-16 big-endian", windows.getBytes(StandardCharsets.UTF_16));
        variants.put("UTF-16 without a mark", windows.getBytes(StandardCharsets.UTF_16LE));
        variants.put(
                "indented",
                utf8(lines.stream()
                        .map(line -> Output.json(line).toPrettyString())
                        .collect(Collectors.joining("\n"))));
        variants.put("array", utf8(array));
        variants.put("indented array", utf8(Output.json(array).toPrettyString().replace("\n", "\r\n")));
        variants.put(
                "quoted numbers and booleans",
                edited(lines, (key, value) -> value.isNumber() || value.isBoolean() ? value.asText() : null));
        // What has passed through a table. Longer numbers would lose digits there.
        variants.put(
                "whole numbers with a point",
                utf8(String.join("\n", lines).replaceAll("(?<=[^\\\\]\": ?)(\\d{1,14})(?=[,}])", "$1.0")));
        // A reason with spaces is a sentence, which is quoted as it is.
        variants.put(
                "other letter case",
                edited(
                        lines,
                        (key, value) -> ENUMS.contains(key)
                                        && value.isTextual()
                                        && !value.asText().contains(" ")
                                ? otherCase(value.asText())
                                : null));
        variants.put(
                "times with a space and an offset",
                edited(
                        lines,
                        (key, value) -> value.asText().matches("20..-.*T.*Z")
                                ? Instant.parse(value.asText())
                                        .atOffset(ZoneOffset.ofHours(-5))
                                        .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME)
                                        .replace('T', ' ')
                                : null));
        return variants;
    }

    private static String otherCase(String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        return upper.equals(text) ? text.toLowerCase(Locale.ROOT) : upper;
    }

    private static byte[] edited(List<String> lines, BiFunction<String, JsonNode, String> edit) {
        return utf8(lines.stream()
                .map(line -> edited(Output.json(line), edit) + "\n")
                .collect(Collectors.joining()));
    }

    private static JsonNode edited(JsonNode node, BiFunction<String, JsonNode, String> edit) {
        // A device's type is a name, in which case matters.
        boolean device = node.has("Vendor") || node.has("vendor");
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            String text = edit.apply(device ? "" : field.getKey(), field.getValue());
            if (text != null) {
                field.setValue(TextNode.valueOf(text));
            }
        }
        node.forEach(child -> edited(child, edit));
        return node;
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** Reads in small and uneven portions, as from a pipe. */
    private static List<String> readFile(byte[] file) {
        Random random = new Random(1);
        InputStream pipe = new ByteArrayInputStream(file) {
            @Override
            public synchronized int read(byte[] into, int from, int most) {
                return super.read(into, from, Math.min(most, 1 + random.nextInt(100)));
            }
        };
        try {
            List<String> updates = new ArrayList<>();
            JsonSplitter chunks = DECODER.split(pipe);
            for (JsonChunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
                updates.addAll(describe(DECODER.decode(chunk)));
            }
            return updates;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> describe(Decoded decoded) {
        assertThat(decoded.cause()).isNull();
        return decoded.updates().stream().map(Json::write).toList();
    }
}
