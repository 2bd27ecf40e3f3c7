package dev.muster.log.read;

import dev.muster.config.BadSetting;
import dev.muster.log.folder.Manifest;
import dev.muster.log.folder.RecordPrefix;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.folder.StreamHistory;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records that each row of a folder had before and after one past time. */
final class PastRecords {
    private static final String PLACE = "its history";

    /** One version of a row. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Line(long seq, Instant time, byte[] json) {
        boolean removal() {
            // A quote within a value is escaped, so no text of a user's can pass for this field.
            return new String(json, StandardCharsets.ISO_8859_1).contains("\"deleted\":true");
        }
    }

    /** A row's last version up to the time, and its first after it. */
    static final class Versions {
        @Nullable
        Line before;

        @Nullable
        Line after;
    }

    private final Path folder;
    private final Instant at;
    private final Manifest manifest;
    private final Map<StreamName, Map<String, Versions>> rows = new EnumMap<>(StreamName.class);
    private final Map<StreamName, List<byte[]>> unrecognized = new EnumMap<>(StreamName.class);
    private final Set<StreamName> emptied = EnumSet.noneOf(StreamName.class);

    /** @throws BadSetting if the time lies outside the history that the folder has kept */
    PastRecords(Path folder, Instant at, Set<StreamName> streams) throws IOException {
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
        for (Map.Entry<StreamName, StreamHistory> each : histories.entrySet()) {
            if (!each.getValue().read(at, json -> add(each.getKey(), json))) {
                emptied.add(each.getKey());
            }
        }
    }

    private StreamHistory history(StreamName streamName) throws IOException {
        return new StreamHistory(new StreamFolder(folder, streamName), manifest);
    }

    private void add(StreamName streamName, byte[] json) {
        RecordPrefix prefix = RecordPrefix.of(json);
        Instant time = RecordPrefix.time(json);
        if (prefix == null || time == null) {
            // It may be a damaged row, which the reader has to report.
            unrecognized
                    .computeIfAbsent(streamName, unused -> new ArrayList<>())
                    .add(json);
            return;
        }
        Versions row = rows.computeIfAbsent(streamName, unused -> new HashMap<>())
                .computeIfAbsent(prefix.key(), unused -> new Versions());
        Line line = new Line(prefix.seq(), time, json);
        if (time.isAfter(at)) {
            row.after = row.after == null || line.seq < row.after.seq ? line : row.after;
        } else {
            row.before = row.before == null || line.seq >= row.before.seq ? line : row.before;
        }
    }

    /** A feed of the version of each row that {@code choice} picks, if any, and of the runs up to the time. */
    Feed feed(BiFunction<StreamName, Versions, @Nullable Line> choice) {
        return new Feed() {
            @Override
            public boolean read(
                    Map<StreamName, ? extends Listener> streams, Set<StreamName> unabridged, Duration patience)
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

            @Override
            public boolean ordered() {
                return false;
            }

            @Override
            public void close() {}
        };
    }

    private void give(
            StreamName streamName, BiFunction<StreamName, Versions, @Nullable Line> choice, Feed.Listener listener)
            throws IOException {
        if (streamName.history()) {
            // Its rows would not fit in memory.
            history(streamName).read(at, json -> {
                Instant time = RecordPrefix.time(json);
                if (time != null && !time.isAfter(at)) {
                    listener.record(PLACE, json);
                }
            });
            return;
        }
        unrecognized.getOrDefault(streamName, List.of()).forEach(json -> listener.record(PLACE, json));
        for (Versions row : rows.getOrDefault(streamName, Map.of()).values()) {
            Line line = choice.apply(streamName, row);
            if (line != null) {
                listener.record(PLACE, line.json);
            }
        }
    }
}
