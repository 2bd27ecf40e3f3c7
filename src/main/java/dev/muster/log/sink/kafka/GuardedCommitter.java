package dev.muster.log.sink.kafka;

import java.io.IOException;
import java.util.Collection;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a job resume from state whose transaction Kafka has forgotten, as it does after a week by default.
 *
 * <p>A restored sink commits its last transaction again. The connector fails the job if Kafka no longer knows that
 * transaction (FLINK-39072), and so at each restart, although it was committed or discarded long ago.
 */
record GuardedCommitter(Committer<KafkaCommittable> kafka) implements Committer<KafkaCommittable> {
    private static final Logger LOG = LoggerFactory.getLogger(GuardedCommitter.class);

    @Override
    public void commit(Collection<CommitRequest<KafkaCommittable>> requests) throws IOException, InterruptedException {
        kafka.commit(requests.stream()
                .<CommitRequest<KafkaCommittable>>map(GuardedRequest::new)
                .toList());
    }

    @Override
    public void close() throws Exception {
        kafka.close();
    }

    private record GuardedRequest(CommitRequest<KafkaCommittable> request) implements CommitRequest<KafkaCommittable> {
        @Override
        public void signalFailedWithUnknownReason(Throwable failure) {
            if (ExceptionUtils.findThrowable(failure, InvalidPidMappingException.class)
                    .isEmpty()) {
                request.signalFailedWithUnknownReason(failure);
                return;
            }
            LOG.warn(
                    "Kafka no longer knows the transaction {}, so Muster goes on without it. After a clean stop nothing"
                            + " is lost; after a crash, resume once with delivery: at-least-once",
                    getCommittable().getTransactionalId());
            request.signalFailedWithKnownReason(failure);
        }

        @Override
        public KafkaCommittable getCommittable() {
            return request.getCommittable();
        }

        @Override
        public int getNumberOfRetries() {
            return request.getNumberOfRetries();
        }

        @Override
        public void signalFailedWithKnownReason(Throwable failure) {
            request.signalFailedWithKnownReason(failure);
        }

        @Override
        public void retryLater() {
            request.retryLater();
        }

        @Override
        public void updateAndRetryLater(KafkaCommittable committable) {
            request.updateAndRetryLater(committable);
        }

        @Override
        public void signalAlreadyCommitted() {
            request.signalAlreadyCommitted();
        }
    }
}
