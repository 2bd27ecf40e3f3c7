package dev.muster.input;

import dev.muster.input.update.JournalEntry;
import dev.muster.input.update.Update;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the updates, timestamps and rejection causes decoded from one line of input. */
public final class Decoded {
    private static final int MAX_CAUSES = 5;

    private final @Nullable Instant arrival;
    private final List<Update> updates = new ArrayList<>(1);
    private @Nullable Set<String> causes;
    private long item;
    private @Nullable Instant newest;
    private @Nullable Instant heartbeat;
    private boolean resent;
    private JournalEntry.@Nullable Kind trustChange;

    /** Takes the message's timestamp in Kafka, or null for a line of a file. */
    public Decoded(@Nullable Instant arrival) {
        this.arrival = arrival;
    }

    public void add(Update update) {
        updates.add(update);
    }

    /** Records a timestamp of the line, if there is one. The newest advances the event-time clock. */
    public void saw(@Nullable Instant time) {
        if (time != null && (newest == null || time.isAfter(newest))) {
            newest = time;
        }
    }

    /**
     * Notes that the sender is alive and has sent everything up to this time.
     *
     * @param resent whether it has just sent the state of everything again
     */
    public void heartbeat(Instant time, boolean resent) {
        saw(time);
        this.resent |= resent;
        heartbeat = time;
    }

    /** Notes that the run whose journal this is went blind here, or could see again. Only a replay heeds that. */
    public void changeTrust(JournalEntry.Kind change) {
        trustChange = change;
    }

    public JournalEntry.@Nullable Kind trustChange() {
        return trustChange;
    }

    /** Decodes one part of the line. A {@link BadInput} rejects only that part. */
    public void attempt(Runnable part) {
        try {
            part.run();
        } catch (BadInput e) {
            reject(e.getMessage());
        }
    }

    public void reject(String cause) {
        if (causes == null) {
            causes = new LinkedHashSet<>();
        }
        if (causes.size() < MAX_CAUSES) {
            causes.add(item > 1 ? "item " + item + " of the line: " + cause : cause);
        }
    }

    /** Sets the number of the object being decoded. A reject has only a line number, so its cause names this. */
    public void startItem(long number) {
        item = number;
    }

    /** The time to use for an update that has none of its own. */
    public @Nullable Instant arrival() {
        return arrival;
    }

    public List<Update> updates() {
        return updates;
    }

    /** The line's newest timestamp, if it has any. */
    public @Nullable Instant newest() {
        return newest;
    }

    /** Whether the sender has sent everything up to {@link #newest}. */
    public boolean isHeartbeat() {
        return heartbeat != null && heartbeat.equals(newest);
    }

    /** Whether its heartbeat makes good all earlier losses. */
    public boolean isResent() {
        return resent;
    }

    /** Why the line, or a part of it, was rejected; null if nothing was. */
    public @Nullable String cause() {
        return causes == null ? null : String.join("; ", causes);
    }
}
