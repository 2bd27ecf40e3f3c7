package dev.muster.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Merges the command line's options into the settings file's YAML tree, so that one reader validates both. */
final class Overlay {
    private Overlay() {}

    static Section of(@Nullable Path file, Map<String, ?> options) {
        MappingNode root =
                Optional.ofNullable(file).flatMap(SettingsFile::parse).orElse(mapping(List.of()));
        for (Map.Entry<String, ?> option : options.entrySet()) {
            String[] steps = option.getKey().split("\\.", 2);
            Object value = steps.length == 1 ? option.getValue() : Map.of(steps[1], option.getValue());
            root = with(root, steps[0], value);
        }
        return new Section(root, (path, written) -> {
            String key = path.replaceFirst("\\[\\d+]$", "");
            if (options.containsKey(key) && written.getStartMark() == null) {
                return "--" + key.replace(".url", "");
            }
            if (path.startsWith("flink.") && written.getStartMark() == null) {
                return "-D " + path.substring("flink.".length());
            }
            return file == null ? path : SettingsFile.place(file, written.getStartMark()) + ": " + path;
        });
    }

    /** Sets a key of a mapping. A map is merged into the key's old value; any other value replaces it. */
    private static MappingNode with(MappingNode under, String key, Object value) {
        List<NodeTuple> entries = new ArrayList<>(under.getValue());
        Optional<NodeTuple> old = entries.stream()
                .filter(entry -> entry.getKeyNode() instanceof ScalarNode name
                        && name.getValue().equals(key))
                .findFirst();
        old.ifPresent(entries::remove);
        entries.add(new NodeTuple(
                scalar(key), node(value, old.map(NodeTuple::getValueNode).orElse(null))));
        return mapping(entries);
    }

    private static Node node(Object value, @Nullable Node old) {
        if (value instanceof Map<?, ?> entries) {
            MappingNode joined = old instanceof MappingNode mapping ? mapping : mapping(List.of());
            for (Map.Entry<?, ?> entry : entries.entrySet()) {
                joined = with(joined, entry.getKey().toString(), entry.getValue());
            }
            return joined;
        }
        if (value instanceof List<?> items) {
            return new SequenceNode(Tag.SEQ, items.stream().map(Overlay::scalar).toList(), FlowStyle.FLOW);
        }
        return scalar(value);
    }

    private static MappingNode mapping(List<NodeTuple> entries) {
        return new MappingNode(Tag.MAP, entries, FlowStyle.FLOW);
    }

    private static Node scalar(Object value) {
        return new ScalarNode(Tag.STR, value.toString(), null, null, ScalarStyle.DOUBLE_QUOTED);
    }
}
