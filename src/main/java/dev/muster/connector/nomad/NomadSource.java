package dev.muster.connector.nomad;

import dev.muster.config.NomadSettings;
import dev.muster.model.Update;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** A cluster's event stream is one ordered whole, so this source has one split. */
final class NomadSource implements Source<Update, NomadSplit, NomadEnumerator.Unassigned> {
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
    public SplitEnumerator<NomadSplit, NomadEnumerator.Unassigned> createEnumerator(
            SplitEnumeratorContext<NomadSplit> context) {
        return new NomadEnumerator(context, List.of(NomadSplit.START));
    }

    @Override
    public SplitEnumerator<NomadSplit, NomadEnumerator.Unassigned> restoreEnumerator(
            SplitEnumeratorContext<NomadSplit> context, NomadEnumerator.Unassigned checkpoint) {
        return new NomadEnumerator(context, checkpoint.splits());
    }

    @Override
    public SimpleVersionedSerializer<NomadSplit> getSplitSerializer() {
        return new JsonSerializer<>(NomadSplit.class);
    }

    @Override
    public SimpleVersionedSerializer<NomadEnumerator.Unassigned> getEnumeratorCheckpointSerializer() {
        return new JsonSerializer<>(NomadEnumerator.Unassigned.class);
    }
}
