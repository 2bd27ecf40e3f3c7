package dev.muster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Topic;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The manual names what the code has. */
class DocsTest {
    @ParameterizedTest
    @EnumSource(Topic.class)
    void shouldDescribeEveryFieldOfEveryStream(Topic topic) throws IOException {
        String section = Arrays.stream(
                        Files.readString(Path.of("docs/records.md")).split("\n## ", -1))
                .filter(text -> text.startsWith("`" + topic + "`"))
                .findFirst()
                .orElseThrow();

        for (RecordComponent field : topic.rowType().getRecordComponents()) {
            assertThat(section)
                    .contains(
                            topic.identifyingFields().contains(field.getName())
                                    ? "**`" + field.getName() + "`**"
                                    : "`" + field.getName() + "`");
        }
    }

    @Test
    void shouldLinkOnlyToFilesThatExist() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("docs"))) {
            for (Path page : Stream.concat(Stream.of(Path.of("README.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()) {
                Pattern.compile("]\\((?!https?:|#)([^)#]+)")
                        .matcher(Files.readString(page))
                        .results()
                        .forEach(link -> assertThat(page.resolveSibling(link.group(1)))
                                .as("a link in %s", page)
                                .exists());
            }
        }
    }
}
