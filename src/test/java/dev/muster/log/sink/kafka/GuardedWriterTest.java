package dev.muster.log.sink.kafka;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.log.SerializedRecord;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.flink.metrics.SimpleCounter;
import org.junit.jupiter.api.Test;

class GuardedWriterTest {
    @Test
    void shouldPassOnAFailedFlushButNotFailAgainWhenClosed() {
        GuardedWriter writer = new GuardedWriter(new Failing(), 1000, new SimpleCounter());

        assertThatThrownBy(() -> writer.flush(false)).isInstanceOf(IOException.class);
        assertThatCode(writer::close).doesNotThrowAnyException();
    }

    /** A producer whose sends keep failing; a real broker cannot be made to fail one just as the task closes. */
    private static final class Failing
            implements PrecommittingStatefulSinkWriter<SerializedRecord, KafkaWriterState, KafkaCommittable> {
        @Override
        public void write(SerializedRecord record, Context context) {}

        @Override
        public void flush(boolean endOfInput) throws IOException {
            throw new IOException("a send failed");
        }

        @Override
        public Collection<KafkaCommittable> prepareCommit() {
            return List.of();
        }

        @Override
        public List<KafkaWriterState> snapshotState(long checkpoint) {
            return List.of();
        }

        @Override
        public void close() throws IOException {
            throw new IOException("another send failed");
        }
    }
}
