package dev.muster.contract;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A page of the manual, or a part of one. */
public record Manual(String text) {
    private static final Pattern CODE = Pattern.compile("`([^`\n]+)`");

    public static Manual page(String name) {
        return new Manual(read(Path.of("docs", name)));
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Path> files(String folder, String ending) {
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The files of all pages, the README's and the changelog's included. */
    static List<Path> pages() {
        return Stream.concat(Stream.of(Path.of("README.md"), Path.of("CHANGELOG.md")), files("docs", ".md").stream())
                .toList();
    }

    /** The first group of every match. */
    static Set<String> find(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** From the first heading that holds these words to the next heading. */
    public Manual section(String words) {
        return Pattern.compile("(?m)^#+ ")
                .splitAsStream(text)
                .filter(part -> part.lines().limit(1).anyMatch(heading -> heading.contains(words)))
                .map(Manual::new)
                .findFirst()
                .orElseThrow(() -> new AssertionError("No heading holds " + words));
    }

    /** The cells of every row of the tables whose first heading starts like this. */
    public List<List<String>> rows(String heading) {
        return Pattern.compile("\n\n")
                .splitAsStream(text)
                .filter(block -> block.startsWith("| " + heading))
                .flatMap(table -> table.lines().skip(2))
                .map(row -> List.of(row.substring(1).split("(?<!\\\\)\\|", -1)))
                .toList();
    }

    /** The code in the first column of those tables, but for defaults in brackets. */
    Set<String> names(String heading) {
        return rows(heading).stream()
                .flatMap(row -> code(row.get(0).replaceAll(" \\[(`[^`]*`|[^]])*]", "")).stream())
                .collect(Collectors.toSet());
    }

    public static Set<String> code(String text) {
        return find(CODE.pattern(), text);
    }

    /** Every word that is set as code. */
    Set<String> codeWords() {
        return find("([\\w-]+)", String.join(" ", code(text)));
    }

    /** The contents of the code blocks in a language. */
    public Set<String> examples(String language) {
        return find("(?s)```" + language + "\n(.*?) *```", text);
    }
}
