package dev.muster.log.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.muster.log.NewestByKey;
import dev.muster.log.OutputRecord;
import dev.muster.log.RecordLine;
import dev.muster.log.Versioned;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the versions of a row in which one of some fields has changed. Nearly all versions change only counts, so
 * those are scanned and never bound to a row. It holds one line for each row that exists.
 */
final class ChangeFilter {
    private static final JsonFactory JSON = new JsonFactory();

    private final ChangeLog.Watch watch;
    private final RecordParser parser;
    private final ChangeLog.Observer observer;
    private final NewestByKey<String, Version> rows = new NewestByKey<>();

    /** @param watched the text of the watched fields */
    private record Version(RecordLine line, Instant time, long epoch, String watched) implements Versioned {
        @Override
        public long seq() {
            return line.seq();
        }
    }

    ChangeFilter(ChangeLog.Watch watch, RecordParser parser, ChangeLog.Observer observer) {
        this.watch = watch;
        this.parser = parser;
        this.observer = observer;
    }

    /** Takes a record, unless it is dated after {@code until}. */
    void add(String place, byte[] json, Instant until) {
        RecordLine line = RecordLine.of(json);
        Instant time = line == null ? null : line.time();
        if (line == null || time == null) {
            parser.parse(place, json);
            return;
        }
        String key = line.key();
        if (time.isAfter(until) || !watch.keys().test(key)) {
            return;
        }
        Version before = rows.get(key);
        Version after = scan(line, time);
        if (after == null) {
            parser.parse(place, json);
        } else if (rows.put(key, after) && (before == null || differ(before, after))) {
            pass(place, before, after);
        }
    }

    private boolean differ(Version before, Version after) {
        Duration pause = watch.pause();
        return !before.watched().equals(after.watched())
                || (pause != null && before.time().plus(pause).isBefore(after.time()));
    }

    private void pass(String place, @Nullable Version before, Version after) {
        parser.parse(place, after.line().json()).ifPresent(record -> {
            if (record.row() == null) {
                forget(record.header().key());
            }
            observer.changed(before == null ? null : parse(place, before), record);
        });
    }

    private @Nullable OutputRecord parse(String place, Version version) {
        return parser.parse(place, version.line().json()).orElse(null);
    }

    void forget(String key) {
        rows.forget(key);
    }

    /** Tells the observer where each row stands at the end. */
    void finish(String place) {
        if (watch.pause() != null) {
            rows.records().stream()
                    .flatMap(last -> Stream.ofNullable(parse(place, last)))
                    .forEach(observer::last);
        }
    }

    /** Null if the line is damaged. */
    private @Nullable Version scan(RecordLine line, Instant time) {
        StringBuilder watched = new StringBuilder();
        long epoch = 0;
        try (JsonParser json = JSON.createParser(line.json())) {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                if (name.equals("epoch")) {
                    epoch = json.getLongValue();
                } else if (name.equals("deleted") || watch.fields().contains(name)) {
                    appendValue(json, watched.append(name).append('='));
                } else {
                    json.skipChildren();
                }
            }
            return new Version(line, time, epoch, watched.toString());
        } catch (IOException e) {
            return null;
        }
    }

    private static void appendValue(JsonParser json, StringBuilder text) throws IOException {
        int depth = 0;
        do {
            JsonToken token = json.currentToken();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            text.append(json.getText()).append(',');
        } while (depth > 0 && json.nextToken() != null);
    }
}
