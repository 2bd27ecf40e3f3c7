package dev.muster.connector.file;

import dev.muster.config.Endpoint;
import dev.muster.connector.JsonSerializer;
import dev.muster.connector.SingleSplitSource;
import dev.muster.input.update.Update;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * An ordered reader of files. Flink's own file source reads several files in an order that changes between runs.
 *
 * @param journal what to read in place of the files, if anything
 */
record ReplaySource(
        List<String> files,
        Endpoint.@Nullable Journal journal,
        String format,
        Duration retention,
        boolean stayOpen,
        ReplayListener listener)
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
