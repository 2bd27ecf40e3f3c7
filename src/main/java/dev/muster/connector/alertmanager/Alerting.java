package dev.muster.connector.alertmanager;

import dev.muster.config.AlertSettings;
import dev.muster.config.AlertSettingsBuilder;
import dev.muster.config.Settings;
import dev.muster.input.update.Trust;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.Violation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends violations to Alertmanager. */
public final class Alerting {
    private static final Logger LOG = LoggerFactory.getLogger(Alerting.class);

    private Alerting() {}

    /**
     * Adds the alert stage. It is there even with no URL, so that one added at an upgrade is told what is firing.
     *
     * @param violations each episode when it fires, when its condition ends or returns, and when it resolves, in order for each subject
     * @param trust at least once a second in a live run
     */
    public static void attach(DataStream<Violation> violations, DataStream<Trust> trust, Settings settings) {
        AlertSettings alerts = settings.alerts();
        if (!settings.live() && !alerts.replay() && !alerts.urls().isEmpty()) {
            LOG.warn("A replay sends nothing to Alertmanager unless alerts.replay is true.");
            alerts = AlertSettingsBuilder.builder(alerts).urls(List.of()).build();
        }
        if (!settings.live()) {
            // A replica's resolution waits for a later renewal, which a replay does not have.
            alerts = AlertSettingsBuilder.builder(alerts).replica(null).build();
        }
        Duration withheldLimit = settings.policy()
                .settings(Rule.SOURCE_STALE, Subject.CLUSTER, Map.of())
                .hold();
        violations
                .keyBy(ChildAlertLimit::key, Types.STRING)
                .process(new ChildAlertLimit(), violations.getType())
                .uid("alert-limit")
                .name("alert-limit")
                // An episode changes its key here when it learns of its parent, and must stay in order.
                .setParallelism(1)
                .keyBy(Alert::key, Types.STRING)
                .connect(trust.broadcast(new MapStateDescriptor<?, ?>[0]))
                .process(
                        new AlertStage(
                                settings.clusterName(), alerts, settings.live(), withheldLimit, AlertSenders::start),
                        Types.VOID)
                .uid("alerts")
                .name("alerts")
                // Alerts are few. One subtask means one connection to each server, and one log line about it.
                .setParallelism(1);
    }
}
