package dev.muster.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.scheduler.LineDecoder;
import dev.muster.scheduler.Schedulers;
import dev.muster.testing.Output;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonSplitterTest {
    private static final String LONG = """
            {"kind":"a","name":"x \\" \\\\ {y} [z]","groups":[{"kind":"inner"},{"kind":"inner","count":[1,{}]}],"time":12}""";

    /** Each piece as its line and its kind, or a question mark for a fault. */
    private static List<String> split(String text) throws IOException {
        JsonSplitter chunks = new LineDecoder(Schedulers.AUTO).split(bytes(text));
        List<String> found = new ArrayList<>();
        for (JsonChunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
            found.add(describe(chunk));
        }
        return found;
    }

    private static InputStream bytes(String text) {
        return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    }

    /** A capital letter stands for an object, a tilde for a newline. */
    private static String expand(String sketch) {
        return Pattern.compile("[A-C]")
                .matcher(sketch.replace('~', '\n').replace('\'', '"'))
                .replaceAll(letter -> "{\"kind\":\"" + letter.group().toLowerCase(Locale.ROOT) + "\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            A~~  ~B                                     | 1a 4b
            AB C~                                       | 1a 1b 1c
            A\uFEFFB~\uFEFFC                            | 1a 1b 2c
            [A,B]~[]~[[C]]                              | 1a 1b 3c
            [~A,~B~]                                    | 2a 3b
            [A,null,'x',B]~C                            | 1a 1? 1b 2c
            [A,{'kind':oops},B]                         | 1a 1? 1b
            [A,{'ki~[B]                                 | 1a 1? 2b
            A~subscription closed by server             | 1a 2?
            A~subscription closed by serverB~C          | 1a 2? 2b 3c
            "#A~//B~log: C"                             | 1? 2? 3?
            {'groups':[~B                               | 1? 2b
            {'kind':'a',~an error~B                     | 1? 2? 3b
            ps':[A,B]}~C                                | 1? 2c
            {~'kind': 'a',~'groups': [~B~]~}~C          | 1a 7c
            "    'count': 1~  }~}~{~  'kind': 'b'~}"    | 1? 4b
            {~  'kind': 'a~  'time': 1~}~B              | 1? 5b
            {~  'kind': 'a',~error~  'time': 1~}~B      | 1? 3? 4? 6b
            """)
    void shouldFindEachObjectAndItsLine(String sketch, String chunks) throws IOException {
        assertThat(split(expand(sketch))).containsExactly(chunks.split(" "));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shouldLoseOnlyTheObjectThatIsCutOffAtAnyByte(boolean indented) throws IOException {
        UnaryOperator<String> layout = text -> indented ? Output.json(text).toPrettyString() : text;
        String whole = layout.apply(LONG);
        String next = layout.apply(expand("B")) + "\n" + layout.apply(expand("C"));
        for (int length = 1; length < whole.length(); length++) {
            String cut = whole.substring(0, length);

            assertThat(kinds(cut)).as(cut).isEqualTo("?");
            assertThat(kinds(cut + "\n" + next)).as(cut).isEqualTo("?bc");
            // Where JSON allows an object, one that is appended cannot be told from a part of the one before.
            boolean ambiguous = " :,[".indexOf(cut.charAt(length - 1)) >= 0;
            assertThat(kinds(cut + next)).as(cut).matches(ambiguous ? "\\?+b?c" : "\\?bc");
        }
    }

    private static String kinds(String text) throws IOException {
        return String.join("", split(text)).replaceAll("\\d", "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"A~", "{}~", "{~  'kind': 'a'~}~", "[A,", "[~  A,~", "an error~", "{'kind':oops}~"})
    void shouldPassAPieceOnWithoutWaitingForTheNextLine(String sketch) throws IOException {
        for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16)) {
            InputStream silent = new InputStream() {
                @Override
                public int read() {
                    throw new AssertionError("This read would block");
                }

                @Override
                public int read(byte[] into, int from, int most) {
                    return read();
                }
            };
            InputStream pipe = new SequenceInputStream(
                    new ByteArrayInputStream(expand(sketch).getBytes(charset)), silent);

            assertThat(new LineDecoder(Schedulers.AUTO).split(pipe).next()).isNotNull();
        }
    }

    @Test
    void shouldSayWhichItemOfALineIsBad() {
        byte[] array = "[{},{},{\"kind\":\"x\"}]".getBytes(StandardCharsets.UTF_8);

        assertThat(new LineDecoder(Schedulers.AUTO).decode(array, null).cause())
                .startsWith("item 3 of the line: kind must be");
    }

    @Test
    void shouldFindTheSameWhenItPassesLinesOnUnparsed() throws IOException {
        List<String> pieces = List.of(
                "A~",
                "A~",
                "B~",
                "C",
                "~",
                "  ",
                "[",
                "]",
                ",",
                "{",
                "}",
                "{'kind':",
                "'",
                "text",
                "{'groups':[~",
                "\r~");
        Random random = new Random(1);
        int passed = 0;
        for (int round = 0; round < 5_000; round++) {
            String text = expand(
                    random.ints(12, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining()));
            JsonSplitter splitter = new LineDecoder(Schedulers.AUTO).split(bytes(text));
            List<JsonChunk> found = new ArrayList<>();
            while (true) {
                JsonLines lines = splitter.nextLines();
                if (lines != null) {
                    IntStream.range(0, lines.count()).mapToObj(lines::chunks).forEach(found::addAll);
                    passed++;
                    continue;
                }
                JsonChunk chunk = splitter.next();
                if (chunk == null) {
                    break;
                }
                found.add(chunk);
            }

            assertThat(found).as(text).map(JsonSplitterTest::describe).isEqualTo(split(text));
        }
        assertThat(passed).isGreaterThan(1_000);
    }

    private static String describe(JsonChunk chunk) {
        try {
            return chunk.line()
                    + (chunk.value() == null ? "?" : chunk.value().get("kind").text(""));
        } catch (BadInput kindIsNoText) {
            return chunk.line() + kindIsNoText.getMessage();
        }
    }
}
