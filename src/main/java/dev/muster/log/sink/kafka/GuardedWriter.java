package dev.muster.log.sink.kafka;

import dev.muster.kafka.Brokers;
import dev.muster.log.Header;
import dev.muster.log.RecordCodec;
import dev.muster.log.RecordWriter;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.Reject;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.flink.metrics.Counter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Guards the connector's writer against a record that Kafka would refuse, which would fail the job at each restart.
 * Such a row is removed, since its last version would otherwise pass for current, and a reject says so.
 */
record GuardedWriter(
        PrecommittingStatefulSinkWriter<SerializedRecord, KafkaWriterState, KafkaCommittable> kafka,
        int maxMessageBytes,
        Counter oversized)
        implements PrecommittingStatefulSinkWriter<SerializedRecord, KafkaWriterState, KafkaCommittable> {
    private static final Logger LOG = LoggerFactory.getLogger(GuardedWriter.class);

    /** An upper bound for the bytes that Kafka adds to a message: the headers of the batch and of the record. */
    private static final int FRAMING_BYTES = 128;

    private static final int QUOTED_KEY_LENGTH = 200;

    @Override
    public void write(SerializedRecord record, Context context) throws IOException, InterruptedException {
        if (record.streamName() == StreamName.SOURCES) {
            // The other streams' rows must be in Kafka before this record, and Kafka keeps no order between topics.
            kafka.flush(false);
        }
        if (writeIfItFits(record, context) || record.deleted()) {
            return;
        }
        SerializedRecord reject = rejectOf(record);
        oversized.inc();
        LOG.warn("A record is too large for Kafka: {}", reject.text());
        writeIfItFits(
                SerializedRecord.of(record.streamName(), record.key(), record.seq(), true, record.json()), context);
        writeIfItFits(reject, context);
    }

    private boolean writeIfItFits(SerializedRecord record, Context context) throws IOException, InterruptedException {
        // A key is percent-encoded, so it takes a byte a character.
        long room = (long) maxMessageBytes - FRAMING_BYTES - record.key().length();
        boolean fits = (record.deleted() ? 0 : record.json().length) <= room;
        if (fits) {
            kafka.write(record, context);
        }
        return fits;
    }

    private SerializedRecord rejectOf(SerializedRecord record) {
        Header of = RecordCodec.read(record.json()).orElseThrow().header();
        String row = record.key().substring(0, Math.min(record.key().length(), QUOTED_KEY_LENGTH));
        Reject reject = new Reject(
                "output:" + record.streamName() + "/" + row,
                of.seq(),
                "the row is larger than the " + maxMessageBytes + " bytes that Kafka takes, and was removed;"
                        + " raise max.request.size in kafka.properties and max.message.bytes on the topics");
        return new RecordWriter(of.cluster(), of.epoch())
                .write(reject, of.seq(), of.time().toEpochMilli());
    }

    @Override
    public void flush(boolean endOfInput) throws IOException, InterruptedException {
        kafka.flush(endOfInput);
    }

    @Override
    public Collection<KafkaCommittable> prepareCommit() throws IOException, InterruptedException {
        return kafka.prepareCommit();
    }

    @Override
    public List<KafkaWriterState> snapshotState(long checkpointId) throws IOException {
        return kafka.snapshotState(checkpointId);
    }

    /**
     * Only logs a failure. The connector throws an earlier failed send again when it is closed, which during a restart
     * would take down the whole TaskManager. Nothing is lost: a checkpoint or an orderly end has flushed before.
     */
    @Override
    public void close() {
        try {
            kafka.close();
        } catch (Exception e) {
            LOG.warn("The Kafka producer did not close cleanly: {}", Brokers.explain(e));
        }
    }
}
