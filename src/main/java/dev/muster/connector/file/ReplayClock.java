package dev.muster.connector.file;

import static java.util.Objects.requireNonNull;

import dev.muster.connector.file.ReplayFetcher.Entry;
import dev.muster.connector.file.ReplayFetcher.Taker;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each line of a replay its clock time: the newest timestamp so far, and before the first, that one.
 *
 * <p>A time far past the clock is either a long pause in the recording or a sender's wrong clock. Such a line is held
 * back, with those behind it, until the next timestamps tell which: after a pause none of them goes back again.
 */
final class ReplayClock {
    private static final Logger LOG = LoggerFactory.getLogger(ReplayClock.class);
    private static final int LOOK_AHEAD = 1000;

    /** How many lines may be held back. Beyond that the input is unlikely to have the timestamps that they wait for. */
    private static final int MAX_HELD = 10_000;

    private static final int MAX_UNTIMED_BYTES = 8 << 20;
    private static final int MAX_DOUBTED_BYTES = 32 << 20;

    /** @param chunk null for the reject of a file that cannot be read */
    private record Line(Entry entry, @Nullable JsonChunk chunk) {
        @Nullable
        Instant time() {
            return entry.decoded().newest();
        }
    }

    private final LineDecoder decoder;
    private final Duration longestStep;
    private final Taker taker;

    /** A line whose time is in doubt, and those behind it. */
    private final Deque<Line> doubted = new ArrayDeque<>();
    /** The lines that wait for the first timestamp. */
    private final List<Entry> untimed = new ArrayList<>();

    private boolean resuming;
    private long doubtedBytes;
    private long untimedBytes;
    private @Nullable Long clock;

    ReplayClock(LineDecoder decoder, @Nullable Long start, Duration longestStep, Taker taker) {
        this.decoder = decoder;
        this.clock = start;
        this.resuming = start != null;
        this.longestStep = longestStep;
        this.taker = taker;
    }

    /** Takes the next line, whose clock time is not set yet. */
    void add(Entry entry, @Nullable JsonChunk chunk) throws InterruptedException {
        Line line = new Line(entry, chunk);
        doubted.add(line);
        doubtedBytes += entry.size();
        if (line.time() != null || doubted.size() == 1 || full()) {
            decide(false);
        }
    }

    /** Whether lines are held back that could be judged by the timestamps seen so far. One far step alone cannot. */
    boolean awaitsMore() {
        return !doubted.isEmpty() && (clock == null || !nextTimes().isEmpty());
    }

    /** Judges the lines in doubt by the timestamps seen so far. */
    void decideNow() throws InterruptedException {
        decide(true);
    }

    void end() throws InterruptedException {
        decideNow();
        releaseUntimed();
    }

    private boolean full() {
        return doubted.size() >= MAX_HELD || doubtedBytes > MAX_DOUBTED_BYTES;
    }

    private void decide(boolean last) throws InterruptedException {
        while (!doubted.isEmpty()) {
            Line line = doubted.element();
            Instant time = line.time();
            FutureTime future = null;
            if (time != null && (clock == null || time.toEpochMilli() - clock > longestStep.toMillis())) {
                List<Instant> next = nextTimes();
                boolean complete = last || full() || next.size() == LOOK_AHEAD;
                future = clock == null && !complete ? null : refute(time, next);
                if (future == null && !complete) {
                    return;
                }
            }
            Entry entry = doubted.remove().entry();
            doubtedBytes -= entry.size();
            if (future == null) {
                pass(entry, time);
            } else {
                Decoded corrected = decoder.decode(requireNonNull(line.chunk()), future);
                pass(entry.with(corrected, null), corrected.newest());
            }
        }
    }

    private List<Instant> nextTimes() {
        return doubted.stream()
                .skip(1)
                .map(Line::time)
                .filter(Objects::nonNull)
                .limit(LOOK_AHEAD)
                .toList();
    }

    /** The correction for a time that the next ones show to be in the future; null if they do not. */
    private @Nullable FutureTime refute(Instant time, List<Instant> next) {
        List<Instant> farBefore =
                next.stream().filter(time.minus(longestStep)::isAfter).toList();
        // The first timestamp has no clock to be held against, so one old line after it proves nothing.
        if (farBefore.size() <= (clock == null ? next.size() / 2 : 0)) {
            return null;
        }
        Instant now = clock == null ? farBefore.get(0) : Instant.ofEpochMilli(clock);
        return new FutureTime(now.plus(longestStep), now);
    }

    private void pass(Entry entry, @Nullable Instant time) throws InterruptedException {
        // Nothing can refute the time of a last line, so a wrong one may be the clock that this run has resumed with.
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
            taker.take(entry.with(entry.decoded(), clock));
        }
        untimed.clear();
        untimedBytes = 0;
    }
}
