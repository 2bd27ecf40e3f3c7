package dev.muster.scheduler.nomad.live;

import dev.muster.connector.JsonSerializer;
import dev.muster.connector.SingleSplitSource;
import dev.muster.input.update.Update;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** A cluster's event stream is one ordered whole, so this source has one split. */
record NomadSource(NomadSettings settings) implements SingleSplitSource<Update, NomadSplit> {
    @Override
    public NomadSplit initialSplit() {
        return NomadSplit.START;
    }

    @Override
    public SourceReader<Update, NomadSplit> createReader(SourceReaderContext context) {
        return new NomadReader(settings, System::getenv, context.metricGroup());
    }

    @Override
    public SimpleVersionedSerializer<NomadSplit> getSplitSerializer() {
        return new JsonSerializer<>(NomadSplit.class);
    }

    /** Returns the interface type, so that bytecode verification of the caller loads no Flink class. */
    static Source<Update, ?, ?> of(NomadSettings settings) {
        return new NomadSource(settings);
    }
}
