package dev.muster.scheduler.nomad.live;

import dev.muster.connector.JsonSerializer;
import dev.muster.connector.OneSplit;
import dev.muster.input.update.Update;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** A cluster's event stream is one ordered whole, so this source has one split. */
final class NomadSource implements Source<Update, NomadSplit, Boolean> {
    private static final long serialVersionUID = 1L;

    private final NomadSettings settings;

    NomadSource(NomadSettings settings) {
        this.settings = settings;
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<Update, NomadSplit> createReader(SourceReaderContext context) {
        return new NomadReader(settings, System::getenv, context.metricGroup());
    }

    @Override
    public SplitEnumerator<NomadSplit, Boolean> createEnumerator(SplitEnumeratorContext<NomadSplit> context) {
        return new OneSplit<>(context, false, NomadSplit.START);
    }

    @Override
    public SplitEnumerator<NomadSplit, Boolean> restoreEnumerator(
            SplitEnumeratorContext<NomadSplit> context, Boolean assigned) {
        return new OneSplit<>(context, assigned, NomadSplit.START);
    }

    @Override
    public SimpleVersionedSerializer<NomadSplit> getSplitSerializer() {
        return new JsonSerializer<>(NomadSplit.class);
    }

    @Override
    public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
        return new JsonSerializer<>(Boolean.class);
    }

    /** Returns the interface type, so that bytecode verification of the caller loads no Flink class. */
    static Source<Update, ?, ?> of(NomadSettings settings) {
        return new NomadSource(settings);
    }
}
