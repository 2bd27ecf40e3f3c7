package dev.muster.config;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Parses a settings file, in YAML or JSON, into nodes that keep their lines and their text as it was written. */
final class SettingsFile {
    private SettingsFile() {}

    /** The file's mapping; nothing if it is empty or all comments. */
    static Optional<MappingNode> parse(Path file) {
        List<Node> documents = documents(file, read(file));
        if (documents.size() > 1) {
            throw bad(file, documents.get(1).getStartMark(), "a second document starts here; remove the --- before it");
        }
        return documents.stream().findFirst().map(document -> {
            if (document instanceof MappingNode mapping) {
                return mapping;
            }
            throw bad(file, document.getStartMark(), "must be a mapping of settings, such as \"retention: 24h\"");
        });
    }

    private static String read(Path file) {
        try (Reader reader = new UnicodeReader(Files.newInputStream(file))) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return text.toString();
        } catch (NoSuchFileException e) {
            throw new BadSetting("--config " + file + ": no such file");
        } catch (CharacterCodingException e) {
            throw new BadSetting("--config " + file + ": not UTF-8 text; save it as UTF-8");
        } catch (IOException e) {
            throw new BadSetting("--config " + file + ": not a readable file");
        }
    }

    private static List<Node> documents(Path file, String text) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        // Aliases are never expanded, so every override may use one.
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        // JSON may be indented with tabs, and has none inside its strings.
        String yaml = text.stripLeading().startsWith("{") ? text.replace('\t', ' ') : text;
        List<Node> documents = new ArrayList<>();
        try {
            new Yaml(options).composeAll(new StringReader(yaml)).forEach(documents::add);
        } catch (MarkedYAMLException e) {
            throw bad(file, e.getProblemMark(), "not valid YAML" + advice(e));
        } catch (YAMLException e) {
            throw new BadSetting(file + ": not valid YAML: it has control characters, or is too long or too deep");
        }
        documents.removeIf(document -> document.getTag().equals(Tag.NULL));
        return documents;
    }

    /** In our own words, because the parser's quote the file, which may hold a secret. */
    private static String advice(MarkedYAMLException e) {
        String said = e.getContext() + " " + e.getProblem();
        if (said.contains("(TAB)")) {
            return ": it has a tab; use spaces";
        }
        if (said.contains("alias")) {
            return ": put a value that starts with * in quotes";
        }
        if (said.contains("escape")) {
            return ": put a value with a backslash in single quotes";
        }
        Mark opened = e.getContextMark();
        if (opened != null && (said.contains("a flow") || said.contains("quoted scalar"))) {
            return ": check the bracket or quote that opens on line " + (opened.getLine() + 1);
        }
        return ": check the indentation, and that a colon and a space follow each key";
    }

    private static BadSetting bad(Path file, @Nullable Mark at, String complaint) {
        return new BadSetting(place(file, at) + ": " + complaint);
    }

    static String place(Path file, @Nullable Mark at) {
        return at == null ? file.toString() : file + ":" + (at.getLine() + 1);
    }
}
