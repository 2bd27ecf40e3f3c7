package dev.muster.log.sink.folder;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.folder.Manifest;
import dev.muster.log.folder.StreamFolder.Segment;
import dev.muster.log.row.StreamName;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Keeps {@link Manifest#starts}. Without it a reader could not tell a quiet past from one that has been dropped. */
final class HistoryStarts {
    private final Map<String, SortedMap<Long, Long>> starts;
    private long completeTo = Manifest.NOT_YET;

    HistoryStarts(Manifest earlier) {
        starts = new HashMap<>(earlier.starts());
    }

    /** Notes that every stream is complete up to this time, also one that lost its file and began anew. */
    void completeUpTo(long asOf) {
        completeTo = asOf;
    }

    void dropped(StreamName streamName, Segment archive) {
        SortedMap<Long, Long> known = of(streamName);
        known.headMap(archive.number() + 1).clear();
        known.putIfAbsent(archive.number() + 1, archive.time().toEpochMilli());
    }

    Map<String, SortedMap<Long, Long>> update(Collection<StreamFile> streams) {
        for (StreamFile stream : streams) {
            Generation current = stream.generation();
            SortedMap<Long, Long> known = of(stream.folder().streamName());
            long start = current.number() == 0 ? 0 : requireNonNullElse(current.since(), completeTo);
            known.merge(current.number(), start, Math::min);
            long oldest = known.firstKey();
            known.keySet().removeIf(number -> number != oldest && number != current.number());
        }
        return starts;
    }

    private SortedMap<Long, Long> of(StreamName streamName) {
        return starts.computeIfAbsent(streamName.toString(), unused -> new TreeMap<>());
    }
}
