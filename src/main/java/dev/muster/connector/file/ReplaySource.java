package dev.muster.connector.file;

import dev.muster.connector.JsonSerializer;
import dev.muster.connector.SingleSplitSource;
import dev.muster.input.update.Update;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** An ordered reader of files. Flink's own file source reads several files in an order that changes between runs. */
record ReplaySource(List<String> files, String format, Duration retention, boolean stayOpen, ReplayListener listener)
        implements SingleSplitSource<Update, ReplayPosition> {
    @Override
    public ReplayPosition initialSplit() {
        return ReplayPosition.START;
    }

    @Override
    public SourceReader<Update, ReplayPosition> createReader(SourceReaderContext context) {
        return new ReplayReader(this, context.metricGroup().addGroup("muster").counter("linesRead"));
    }

    @Override
    public SimpleVersionedSerializer<ReplayPosition> getSplitSerializer() {
        return new JsonSerializer<>(ReplayPosition.class);
    }
}
