package dev.muster.config;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The retention periods of an output folder, in event time.
 *
 * @param history for versions that a newer one has replaced
 * @param keep for the streams that record history, whose rows are not replaced; null for ever
 */
public record FolderSettings(Duration history, @Nullable Duration keep) implements Serializable {
    public static final FolderSettings DEFAULTS = new FolderSettings(Duration.ofDays(7), null);

    static FolderSettings read(Section root) {
        Section keep = root.get("keep");
        boolean forever = !keep.present() || keep.word().replace(" ", "").equals("forever");
        return new FolderSettings(
                root.get("history").duration(DEFAULTS.history), forever ? null : keep.positiveDuration(Duration.ZERO));
    }
}
