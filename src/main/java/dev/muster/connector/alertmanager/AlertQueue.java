package dev.muster.connector.alertmanager;

import dev.muster.config.AlertSettings;
import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.metrics.MetricGroup;

/** Takes alerts from the {@link AlertStage}, and delivers them in the background. */
interface AlertQueue {

    /** Creates the queue in the process that runs the stage. */
    interface Opener extends Serializable {
        AlertQueue open(AlertSettings settings, MetricGroup metrics);
    }

    /**
     * Queues an alert in place of any with the same labels. It never waits for the network.
     *
     * @param expires the wall-clock time from which delivering it is pointless
     */
    void post(Alert alert, long expires);

    /** The same for a repetition that Muster cannot confirm, because it does not see the present. */
    void extend(Alert alert, long expires);

    /** Stops delivery, after waiting at most this long for what is queued. */
    void close(Duration timeout) throws InterruptedException;
}
