package dev.muster.connector.alertmanager;

import dev.muster.config.BadSetting;
import dev.muster.config.Settings;
import dev.muster.model.SourcesRow;
import dev.muster.state.Violation;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Sends violations to Alertmanager. */
public final class Alerting {
    private Alerting() {}

    public static void attach(DataStream<Violation> violations, DataStream<SourcesRow> sources, Settings settings) {
        if (!settings.alerts().urls().isEmpty()) {
            throw new BadSetting("--alertmanager is not supported yet");
        }
    }
}
