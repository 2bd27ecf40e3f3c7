package dev.muster.connector.file;

import static java.util.Objects.requireNonNull;

import dev.muster.connector.file.ReplayFetcher.Entry;
import dev.muster.connector.file.ReplayFetcher.Receiver;
import dev.muster.input.Decoded;
import dev.muster.input.FutureTime;
import dev.muster.input.JsonChunk;
import dev.muster.scheduler.LineDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each line of a replay its clock time: the highest timestamp so far. Lines before the first timestamp get that
 * one.
 *
 * <p>A timestamp far ahead of the clock is either a long pause in the recording or a sender's wrong clock. That line
 * and the following ones are buffered until later timestamps decide: if one jumps back, it was a wrong clock. Where too
 * few follow, as at the end of the input, the wall clock decides: nothing has been recorded in the future.
 */
final class ReplayClock {
    private static final Logger LOG = LoggerFactory.getLogger(ReplayClock.class);
    private static final int LOOK_AHEAD = 1000;

    /** Bounds the lines that are buffered while waiting for more timestamps. */
    private static final int MAX_HELD = 10_000;

    private static final int MAX_UNTIMED_BYTES = 8 << 20;
    private static final int MAX_SUSPECT_BYTES = 32 << 20;

    /** @param chunk for decoding it again; null for the reject of a file that cannot be read */
    record Line(Entry entry, @Nullable Supplier<JsonChunk> chunk) {
        @Nullable
        Instant time() {
            return entry.decoded().newest();
        }
    }

    private final LineDecoder decoder;
    private final Duration longestStep;
    private final Receiver receiver;

    /** A line whose timestamp is suspiciously far ahead, and the lines after it. */
    private final Deque<Line> suspect = new ArrayDeque<>();
    /** The lines that wait for the first timestamp. */
    private final List<Entry> untimed = new ArrayList<>();

    private boolean resuming;
    private long suspectBytes;
    private long untimedBytes;
    private @Nullable Long clock;

    ReplayClock(LineDecoder decoder, @Nullable Long start, Duration longestStep, Receiver receiver) {
        this.decoder = decoder;
        this.clock = start;
        this.resuming = start != null;
        this.longestStep = longestStep;
        this.receiver = receiver;
    }

    /** Takes the next line, whose clock time is not set yet. */
    void add(Line line) throws InterruptedException {
        suspect.add(line);
        suspectBytes += line.entry().size();
        if (line.time() != null || suspect.size() == 1 || full()) {
            decide(false);
        }
    }

    /** Whether {@link #decideNow} has evidence to release buffered lines. A jump with no timestamp after it is none. */
    boolean awaitsMore() {
        return !suspect.isEmpty() && (clock == null || !nextTimes().isEmpty());
    }

    /** Releases the buffered lines, judging their timestamps by those seen so far. */
    void decideNow() throws InterruptedException {
        decide(true);
    }

    void end() throws InterruptedException {
        decideNow();
        releaseUntimed();
    }

    private boolean full() {
        return suspect.size() >= MAX_HELD || suspectBytes > MAX_SUSPECT_BYTES;
    }

    private void decide(boolean last) throws InterruptedException {
        while (!suspect.isEmpty()) {
            Line line = suspect.element();
            Instant time = line.time();
            FutureTime future = null;
            if (time != null && (clock == null || time.toEpochMilli() - clock > longestStep.toMillis())) {
                List<Instant> next = nextTimes();
                boolean complete = last || full() || next.size() == LOOK_AHEAD;
                future = clock == null && !complete ? null : refute(time, next);
                if (future == null && !complete) {
                    return;
                }
                if (future == null && next.size() < LOOK_AHEAD) {
                    future = refuteByWallClock(time);
                }
            }
            Entry entry = suspect.remove().entry();
            suspectBytes -= entry.size();
            if (future == null) {
                pass(entry, time);
            } else {
                Decoded corrected = decoder.decode(requireNonNull(line.chunk()).get(), future);
                pass(entry.with(corrected, null), corrected.newest());
            }
        }
    }

    private List<Instant> nextTimes() {
        return suspect.stream()
                .skip(1)
                .map(Line::time)
                .filter(Objects::nonNull)
                .limit(LOOK_AHEAD)
                .toList();
    }

    /** The correction for a timestamp that the following ones show to be in the future; null if it stands. */
    private @Nullable FutureTime refute(Instant time, List<Instant> next) {
        List<Instant> farBefore =
                next.stream().filter(time.minus(longestStep)::isAfter).toList();
        // Without a clock to compare the first timestamp with, it takes a majority of older ones to refute it.
        if (farBefore.size() <= (clock == null ? next.size() / 2 : 0)) {
            return null;
        }
        return appliedAt(clock == null ? farBefore.get(0) : Instant.ofEpochMilli(clock));
    }

    /** The correction for a jump past the wall clock; null if it stands. A first timestamp is no jump. */
    private @Nullable FutureTime refuteByWallClock(Instant time) {
        return clock != null && time.isAfter(Instant.now().plus(FutureTime.TOLERATED_SKEW))
                ? appliedAt(Instant.ofEpochMilli(clock))
                : null;
    }

    private FutureTime appliedAt(Instant now) {
        return new FutureTime(now.plus(longestStep), now);
    }

    private void pass(Entry entry, @Nullable Instant time) throws InterruptedException {
        // The previous run's last timestamp had no later ones to check it, so the restored clock may be wrong.
        if (resuming && time != null) {
            resuming = false;
            Instant reached = Instant.ofEpochMilli(requireNonNull(clock));
            if (time.plus(longestStep).isBefore(reached)) {
                LOG.warn(
                        "The input goes on at {}, far before {}, which the resumed replay had reached. No wait ends until it passes that time; if that is wrong, start with an empty --state",
                        time,
                        reached);
            }
        }
        if (time != null && (clock == null || time.toEpochMilli() > clock)) {
            clock = time.toEpochMilli();
        }
        untimed.add(entry);
        untimedBytes += entry.decoded().updates().isEmpty() ? 0 : entry.size();
        if (clock != null || untimed.size() >= MAX_HELD || untimedBytes > MAX_UNTIMED_BYTES) {
            releaseUntimed();
        }
    }

    private void releaseUntimed() throws InterruptedException {
        for (Entry entry : untimed) {
            receiver.take(entry.with(entry.decoded(), clock));
        }
        untimed.clear();
        untimedBytes = 0;
    }
}
