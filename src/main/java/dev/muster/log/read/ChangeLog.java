package dev.muster.log.read;

import static java.util.Objects.requireNonNull;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.log.OutputRecord;
import dev.muster.log.RecordLine;
import dev.muster.log.folder.Manifest;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.folder.StreamHistory;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads how the output's rows changed in a period: from a folder's history files, or from the messages that Kafka has
 * not compacted yet. Each reading returns the parts of the period in which it may have missed a change.
 */
public final class ChangeLog {
    private static final String COMPACTED =
            "Kafka compacts its topics, and keeps past versions of a row only for a while";
    private static final String DROPPED = "the folder's history of this time has expired or was deleted";
    private static final String PARTLY_KEPT = DROPPED + ", and only the episodes that it has kept are listed";
    private static final String PLACE = "its history";

    private final Settings settings;
    private final Period period;

    /**
     * Which changes of a stream to look for.
     *
     * @param fields the top-level fields whose change counts
     * @param keys the rows to look at
     * @param pause for rows that are written at a steady pace: a longer time between two versions counts as a change
     */
    public record Watch(
            StreamName streamName,
            Set<String> fields,
            Predicate<String> keys,
            @Nullable Duration pause) {
        public static Watch of(StreamName streamName, Predicate<String> keys, String... fields) {
            return new Watch(streamName, Set.of(fields), keys, null);
        }
    }

    /** Takes each row's changes in order, up to the period's end. Some from before the period come first. */
    public interface Observer {
        /** Takes a version and the one just before it, which is null for the first that is held. */
        void changed(@Nullable OutputRecord before, OutputRecord after);

        /** Takes the last version of a row that is watched for pauses. */
        default void last(OutputRecord record) {}
    }

    /** The settings must name an output that an {@link OutputReader} has opened. */
    public ChangeLog(Settings settings, Period period) {
        this.settings = settings;
        this.period = period;
    }

    public List<Gap> read(Watch watch, Observer observer) throws IOException {
        RecordParser parser = new RecordParser(watch.streamName());
        ChangeFilter filter = new ChangeFilter(watch, parser, observer);
        List<Gap> gaps = new ArrayList<>();
        if (settings.from() instanceof Endpoint.Kafka) {
            readFeed(watch.streamName(), (key, json) -> filter.add(key, json, period.until()), filter::forget);
            gaps.add(new Gap(period, COMPACTED));
        } else {
            StreamHistory history = history(watch.streamName());
            gaps.addAll(gaps(
                    history.read(period.since(), period.until(), (json, end) -> filter.add(PLACE, json, end)),
                    DROPPED));
        }
        filter.finish(PLACE);
        parser.damage().ifPresent(why -> gaps.add(new Gap(period, why)));
        return gaps;
    }

    /**
     * Gives the records of the episodes that overlap the period, and of some others. A folder keeps those for longer than
     * its history, so they are read from its finished files.
     */
    public List<Gap> readEpisodes(Consumer<OutputRecord> records) throws IOException {
        StreamName streamName = StreamName.SLA_VIOLATIONS;
        RecordParser parser = new RecordParser(streamName);
        boolean kafka = settings.from() instanceof Endpoint.Kafka;
        boolean emptied = readFeed(
                streamName,
                (place, json) -> {
                    // In Kafka an episode's later record may be all that is left of its firing.
                    if (kafka || !isLater(json)) {
                        parser.parse(place, json).ifPresent(records);
                    }
                },
                parser::replaced);
        List<Gap> gaps = new ArrayList<>(
                kafka
                        ? List.of(new Gap(period, COMPACTED))
                        : gaps(history(streamName).held(!emptied), PARTLY_KEPT));
        parser.damage().ifPresent(why -> gaps.add(new Gap(period, why)));
        return gaps;
    }

    private boolean isLater(byte[] json) {
        RecordLine line = RecordLine.of(json);
        Instant time = line == null ? null : line.time();
        return time != null && time.isAfter(period.until());
    }

    /** The parts of the period between those that are held. */
    private List<Gap> gaps(List<StreamHistory.Span> held, String why) {
        List<Gap> gaps = new ArrayList<>();
        Instant known = period.since();
        for (StreamHistory.Span span : held) {
            period.between(known, span.start()).ifPresent(missing -> gaps.add(new Gap(missing, why)));
            known = span.end();
        }
        period.between(known, period.until()).ifPresent(missing -> gaps.add(new Gap(missing, why)));
        return gaps;
    }

    private StreamHistory history(StreamName streamName) throws IOException {
        return new StreamHistory(new StreamFolder(folder(), streamName), Manifest.read(folder()));
    }

    private Path folder() {
        return Path.of(((Endpoint.Local) requireNonNull(settings.from())).path());
    }

    /** Reads a stream from its start through a feed of its own, and says whether it has been emptied. */
    private boolean readFeed(StreamName streamName, BiConsumer<String, byte[]> records, Consumer<String> tombstones)
            throws IOException {
        return new EveryRecord(period.since(), records, tombstones).read(OutputReader.feed(settings), streamName);
    }
}
