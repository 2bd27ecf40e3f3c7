package dev.muster.connector.file;

import dev.muster.connector.JsonSerializer;
import dev.muster.connector.OneSplit;
import dev.muster.input.update.Update;
import dev.muster.scheduler.LineDecoder;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** An ordered reader of files. Flink's own file source reads several files in an order that changes between runs. */
final class ReplaySource implements Source<Update, ReplayPosition, Boolean> {
    private static final long serialVersionUID = 1L;

    private final List<String> files;
    private final String format;
    private final Duration retention;
    private final boolean stayOpen;
    private final ReplayListener listener;

    ReplaySource(List<String> files, String format, Duration retention, boolean stayOpen, ReplayListener listener) {
        this.files = List.copyOf(files);
        this.format = format;
        this.retention = retention;
        this.stayOpen = stayOpen;
        this.listener = listener;
    }

    @Override
    public Boundedness getBoundedness() {
        // Even when the input ends: Flink's batch mode would sort it by key, and not keep to clock order.
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<Update, ReplayPosition> createReader(SourceReaderContext context) {
        return new ReplayReader(
                files,
                new LineDecoder(format),
                retention,
                stayOpen,
                listener,
                context.metricGroup().addGroup("muster").counter("linesRead"));
    }

    @Override
    public SplitEnumerator<ReplayPosition, Boolean> createEnumerator(SplitEnumeratorContext<ReplayPosition> context) {
        return restoreEnumerator(context, false);
    }

    @Override
    public SplitEnumerator<ReplayPosition, Boolean> restoreEnumerator(
            SplitEnumeratorContext<ReplayPosition> context, Boolean assigned) {
        return new OneSplit<>(context, assigned, ReplayPosition.START);
    }

    @Override
    public SimpleVersionedSerializer<ReplayPosition> getSplitSerializer() {
        return new JsonSerializer<>(ReplayPosition.class);
    }

    @Override
    public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
        return new JsonSerializer<>(Boolean.class);
    }
}
