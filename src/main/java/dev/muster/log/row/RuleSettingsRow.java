package dev.muster.log.row;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One layer of the settings that the job runs with. A subject's settings are the defaults, overlaid by the general
 * settings, by the first override that matches it, and by its job's own {@link JobSettings}.
 *
 * @param layer {@link #DEFAULT}, {@link #SETTINGS} or an {@link #override}
 * @param overrides only in the layer {@link #SETTINGS}: how many there are
 * @param match only in an override
 * @param rules by rule and key, the values that this layer sets, as text
 */
public record RuleSettingsRow(
        String layer, @Nullable Integer overrides, @Nullable Match match, Map<String, Map<String, String>> rules)
        implements Row {

    public static final String DEFAULT = "default";
    public static final String SETTINGS = "settings";

    /** An override's patterns. Those that it lacks are null. */
    public record Match(
            @Nullable String namespace,
            @Nullable String job,
            @Nullable String group,
            @Nullable String node,
            @Nullable Map<String, String> meta) {}

    /** The layer of an override, counted from 1. */
    public static String override(int number) {
        return "override " + number;
    }

    @Override
    public List<?> identity() {
        return List.of(layer);
    }
}
