package dev.muster.log.read;

import dev.muster.config.BadSetting;
import dev.muster.log.NewestByKey;
import dev.muster.log.RecordLine;
import dev.muster.log.folder.Manifest;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.folder.StreamHistory;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records that each row of a folder had before and after one past time. */
final class PastRecords {
    private static final String PLACE = "its history";
    private static final Comparator<RecordLine> BY_SEQ = Comparator.comparingLong(RecordLine::seq);

    /** A row's last version up to the time, and its first after it. */
    record Versions(@Nullable RecordLine before, @Nullable RecordLine after) {}

    /** One stream's lines, split at the time. */
    private final class Split {
        final NewestByKey<String, RecordLine> before = new NewestByKey<>();
        final Map<String, RecordLine> after = new HashMap<>();

        /** These may be damaged rows, which the reader has to report. */
        final List<byte[]> unrecognized = new ArrayList<>();

        void add(byte[] json) {
            RecordLine line = RecordLine.of(json);
            Instant time = line == null ? null : line.time();
            if (line == null || time == null) {
                unrecognized.add(json);
            } else if (time.isAfter(at)) {
                after.merge(line.key(), line, BinaryOperator.minBy(BY_SEQ));
            } else {
                // A removal is kept like any record, since it says when the row last changed.
                before.put(line.key(), line);
            }
        }

        Stream<Versions> versions() {
            return Stream.concat(before.keys().stream(), after.keySet().stream().filter(key -> before.get(key) == null))
                    .map(key -> new Versions(before.get(key), after.get(key)));
        }
    }

    private final Path folder;
    private final Instant at;
    private final Manifest manifest;
    private final Map<StreamName, Split> splits = new EnumMap<>(StreamName.class);
    private final Set<StreamName> emptied = EnumSet.noneOf(StreamName.class);

    /**
     * @param optional streams that are read as empty if their history does not hold the time
     * @throws BadSetting if the time lies outside the history that the folder has kept of the others
     */
    PastRecords(Path folder, Instant at, Set<StreamName> streams, Set<StreamName> optional) throws IOException {
        this.folder = folder;
        this.at = at;
        this.manifest = Manifest.read(folder);
        Map<StreamName, StreamHistory> histories = new EnumMap<>(StreamName.class);
        for (StreamName streamName : streams) {
            histories.put(streamName, history(streamName));
        }
        if (!histories.values().stream().allMatch(history -> history.holds(at))) {
            throw new BadSetting("--at: the folder no longer holds " + SummaryText.time(at)
                    + histories.values().stream()
                            .flatMap(history -> Stream.ofNullable(history.start()))
                            .max(Instant::compareTo)
                            .filter(at::isBefore)
                            .map(start -> "; its history begins at " + SummaryText.time(start.plusMillis(999)))
                            .orElse(""));
        }
        for (StreamName streamName : optional) {
            StreamHistory history = history(streamName);
            if (history.holds(at)) {
                histories.put(streamName, history);
            }
        }
        for (Map.Entry<StreamName, StreamHistory> each : histories.entrySet()) {
            Split split = new Split();
            splits.put(each.getKey(), split);
            if (!each.getValue().read(at, split::add)) {
                emptied.add(each.getKey());
            }
        }
    }

    private StreamHistory history(StreamName streamName) throws IOException {
        return new StreamHistory(new StreamFolder(folder, streamName), manifest);
    }

    /** A feed of the version of each row that {@code choice} picks, if any, and of the runs up to the time. */
    Feed feed(BiFunction<StreamName, Versions, @Nullable RecordLine> choice) {
        return new Feed() {
            @Override
            public boolean read(
                    Map<StreamName, ? extends Listener> streams, Set<StreamName> allVersions, Duration timeout)
                    throws IOException {
                for (Map.Entry<StreamName, ? extends Listener> each : streams.entrySet()) {
                    each.getValue().restart();
                    give(each.getKey(), choice, each.getValue());
                }
                return true;
            }

            @Override
            public boolean emptied(StreamName streamName, String sourcesKey) {
                return emptied.contains(streamName);
            }
        };
    }

    private void give(
            StreamName streamName,
            BiFunction<StreamName, Versions, @Nullable RecordLine> choice,
            Feed.Listener listener)
            throws IOException {
        if (streamName.history()) {
            // History is streamed from the files, since its rows would not fit in memory.
            history(streamName).read(at, json -> {
                RecordLine line = RecordLine.of(json);
                Instant time = line == null ? null : line.time();
                if (time != null && !time.isAfter(at)) {
                    listener.record(PLACE, json);
                }
            });
            return;
        }
        Split split = splits.getOrDefault(streamName, new Split());
        split.unrecognized.forEach(json -> listener.record(PLACE, json));
        split.versions().forEach(row -> {
            RecordLine line = choice.apply(streamName, row);
            if (line != null) {
                listener.record(PLACE, line.json());
            }
        });
    }
}
