package dev.muster.rules;

import dev.muster.model.Row;
import dev.muster.model.Topic;
import dev.muster.state.CoverageEvent;
import dev.muster.state.NodeEvent;
import dev.muster.state.ParentEvent;
import dev.muster.state.Violation;
import java.util.List;

/** A clock time at which a ledger acts, and the way out for what that causes. */
public interface Moment {
    /** A time that never comes. */
    long NEVER = Long.MAX_VALUE;

    long now();

    /** States a row. Stating it again unchanged is harmless. */
    default void put(Row row) {
        put(row, 0);
    }

    /** States a row that has two writers. A lower generation never overwrites a higher one. */
    void put(Row row, long generation);

    /** States a row that removes itself at a clock time. */
    void putUntil(Row row, long expires);

    /** Removes a row, if there is one. */
    default void remove(Topic topic, List<?> identity) {
        remove(topic, identity, 0);
    }

    void remove(Topic topic, List<?> identity, long generation);

    /** Announces that an episode fired or resolved. */
    void report(Violation violation);

    void send(NodeEvent event);

    void send(CoverageEvent event);

    void send(ParentEvent event);
}
