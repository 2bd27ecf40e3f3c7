package dev.muster.view.history;

import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What {@code history} is asked.
 *
 * @param since given the period's end, its start; null for the default
 * @param until null for the end of the data
 */
public record Question(
        @Nullable String job,
        @Nullable String node,
        @Nullable UnaryOperator<Instant> since,
        @Nullable Instant until) {
    public static final Question EVERYTHING = new Question(null, null, null, null);
}
