package dev.muster.input;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.cluster.DeviceEntry;
import dev.muster.state.cluster.DeviceValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Flattens a device's nested attributes or stats into path-value entries, within the size {@link Limits}. */
public final class DeviceTree {
    private final Fields root;
    private final String attributes;
    private final String nested;
    private final Function<Fields, Map<String, Fields>> children;
    private final Function<Fields, DeviceValue> read;
    private final List<DeviceEntry> entries = new ArrayList<>();
    private int chars;

    private DeviceTree(
            Fields root,
            String attributes,
            String nested,
            Function<Fields, Map<String, Fields>> children,
            Function<Fields, DeviceValue> read) {
        this.root = root;
        this.attributes = attributes;
        this.nested = nested;
        this.children = children;
        this.read = read;
    }

    /** Reads a tree of Muster's format, in the order given. */
    public static List<DeviceEntry> ofMuster(Fields root, Function<Fields, DeviceValue> read) {
        return new DeviceTree(root, "attributes", "nested", Fields::entries, read).add(root, List.of());
    }

    /** Reads a tree of Nomad's. Go writes maps in any order, so their keys are sorted. */
    public static List<DeviceEntry> ofNomad(Fields root, Function<Fields, DeviceValue> read) {
        return new DeviceTree(root, "Attributes", "Nested", map -> new TreeMap<>(map.entries()), read)
                .add(root, List.of());
    }

    private List<DeviceEntry> add(Fields branch, List<String> path) {
        children.apply(branch.get(attributes))
                .forEach((key, value) -> add(new DeviceEntry(append(path, key), value.orNull(read))));
        children.apply(branch.get(nested)).forEach((key, inner) -> add(inner, append(path, key)));
        return entries;
    }

    private void add(DeviceEntry entry) {
        entries.add(entry);
        entry.path().forEach(key -> chars += key.length() + 1);
        if (entry.value() != null) {
            chars += requireNonNullElse(entry.value().text(), "").length()
                    + requireNonNullElse(entry.value().unit(), "").length();
        }
        if (entries.size() > Limits.DEVICE_ENTRIES || chars > Limits.DEVICE_CHARS) {
            throw root.mustBe("at most " + Limits.DEVICE_ENTRIES + " values, whose paths and texts add up to at most "
                    + Limits.DEVICE_CHARS + " characters");
        }
    }

    private static List<String> append(List<String> path, String key) {
        return Stream.concat(path.stream(), Stream.of(key)).toList();
    }
}
