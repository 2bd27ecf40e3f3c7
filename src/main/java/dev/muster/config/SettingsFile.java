package dev.muster.config;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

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
            return IOUtils.toString(reader);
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
        // SnakeYAML's limit guards against expanding aliases, which is not done here. Many overrides may share one.
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        String yaml = text.stripLeading().startsWith("{") ? fromJson(text) : text;
        if (yaml.stripLeading().startsWith("//")) {
            throw new BadSetting(file + ": a comment starts with #, not //");
        }
        List<Node> documents = new ArrayList<>();
        try {
            Composer composer = composer(file, yaml, options);
            while (composer.checkNode()) {
                documents.add(composer.getNode());
            }
        } catch (MarkedYAMLException e) {
            throw bad(file, e.getProblemMark(), "not valid YAML" + advice(e, yaml));
        } catch (YAMLException e) {
            throw new BadSetting(file + ": not valid YAML: it has control characters, or is too long or too deep");
        }
        documents.removeIf(document -> document.getTag().equals(Tag.NULL));
        return documents;
    }

    /** Makes JSON valid YAML, which allows neither tabs between tokens nor an escaped slash. */
    private static String fromJson(String json) {
        return json.replace('\t', ' ').replaceAll("(\\\\\\\\)|\\\\(/)", "$1$2");
    }

    /** Rejects a mapping that contains an alias of itself, on which SnakeYAML's merge would loop for ever. */
    private static Composer composer(Path file, String yaml, LoaderOptions options) {
        return new Composer(new ParserImpl(new StreamReader(yaml), options), new Resolver(), options) {
            @Override
            protected void composeMappingChildren(List<NodeTuple> children, MappingNode mapping) {
                super.composeMappingChildren(children, mapping);
                if (mapping.isTwoStepsConstruction()) {
                    throw bad(file, mapping.getStartMark(), "an alias stands inside its own anchor");
                }
            }
        };
    }

    /** Says how to fix a syntax error. SnakeYAML's own message quotes the file, which may hold a secret. */
    private static String advice(MarkedYAMLException e, String yaml) {
        String said = e.getContext() + " " + e.getProblem();
        if (said.contains("(TAB)")) {
            return ": it has a tab; use spaces";
        }
        if (said.contains("'`'")) {
            return ": remove the backticks";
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
        if (yaml.contains("\u00a0")) {
            return ": the file has no-break spaces, as text copied from a web page does";
        }
        return ": check the indentation, and that a colon and a space follow each key";
    }

    private static BadSetting bad(Path file, @Nullable Mark at, String problem) {
        return new BadSetting(place(file, at) + ": " + problem);
    }

    static String place(Path file, @Nullable Mark at) {
        return at == null ? file.toString() : file + ":" + (at.getLine() + 1);
    }
}
