package dev.muster.scheduler;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value or a section of the settings, as a scheduler reads it. A wrong value stops the start, naming its place. */
public interface Setting {
    /** The value under a key of this section, which may be absent. */
    Setting get(String key);

    boolean present();

    /** The items of a list. A single value is a list of one. */
    List<? extends Setting> items();

    /** Refuses every key of this section but the given ones. */
    void allow(String... keys);

    @Nullable
    String textOrNull();

    Duration positiveDuration(Duration fallback);

    int between(int min, int max, int fallback);

    /** A server's base URL, without a closing slash. */
    URI httpUrl();

    /** The exception that rejects this value. Its message is the value's location followed by the problem. */
    RuntimeException bad(String problem);
}
