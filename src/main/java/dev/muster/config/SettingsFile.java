package dev.muster.config;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads the YAML file and lays the command line's options over it. */
final class SettingsFile {
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private SettingsFile() {}

    static Section load(@Nullable Path file, Map<String, ?> options) {
        ObjectNode root = file == null ? YAML.createObjectNode() : parse(file);
        options.forEach((key, value) -> overlay(root, key, YAML.valueToTree(value)));
        return new Section(root, path -> {
            String key = path.replaceFirst("\\[\\d+]$", "");
            return options.containsKey(key) ? "--" + key.replace(".url", "") : (file == null ? "" : file + ": ") + path;
        });
    }

    private static void overlay(ObjectNode into, String key, JsonNode value) {
        String[] steps = key.split("\\.", 2);
        JsonNode known = into.path(steps[0]);
        if (steps.length == 2) {
            overlay(known instanceof ObjectNode section ? section : into.putObject(steps[0]), steps[1], value);
        } else if (known instanceof ObjectNode mapping && value instanceof ObjectNode more) {
            mapping.setAll(more);
        } else {
            into.set(key, value);
        }
    }

    private static ObjectNode parse(Path file) {
        JsonNode tree;
        try {
            tree = YAML.readTree(Files.readAllBytes(file));
        } catch (JsonProcessingException e) {
            // The parser's own message quotes the line, which may hold a secret.
            JsonLocation at = e.getLocation();
            String what = e.getOriginalMessage().startsWith("Duplicate") ? "a key is given twice" : "not valid YAML";
            throw new BadSetting(file + ": " + what + (at == null ? "" : " near line " + at.getLineNr()));
        } catch (NoSuchFileException e) {
            throw new BadSetting("--config " + file + ": no such file");
        } catch (IOException e) {
            throw new BadSetting("--config " + file + ": not a readable text file");
        }
        if (tree.isMissingNode() || tree.isNull()) {
            return YAML.createObjectNode();
        }
        if (tree instanceof ObjectNode mapping) {
            return mapping;
        }
        throw new BadSetting(file + ": must be a mapping of settings, such as \"retention: 24h\"");
    }
}
