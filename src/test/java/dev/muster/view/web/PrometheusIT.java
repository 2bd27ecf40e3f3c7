package dev.muster.view.web;

import static dev.muster.view.Given.NASTY_SHOWN;
import static dev.muster.view.Given.batch;
import static dev.muster.view.Given.live;
import static dev.muster.view.Given.nastyRows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.ParentRow;
import dev.muster.state.cluster.JobType;
import dev.muster.testing.Child;
import dev.muster.testing.Tools;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Prometheus's own checks of the metrics and of the shipped rules. */
class PrometheusIT {
    @Test
    void shouldPassPromtoolsCheckWithEveryMetricAndANastyName(@TempDir Path folder) throws Exception {
        String promtool = Tools.promtool().toString();
        new WrittenOutput(folder)
                .write(live())
                .write(nastyRows())
                .write(
                        batch("logs").type(JobType.SYSTEM).build(),
                        new CoverageRow("default", "logs", 1, Map.of("running", 1), 1, false, List.of("*"), null, null),
                        new ParentRow("default", "nightly", 0, 0, 1, 1, 0, Given.END, Given.END, null, null));
        String metrics;
        try (WebServer server = WebServerTest.serve(folder)) {
            metrics = WebServerTest.send(server, "GET", "metrics").body();
        }
        assertThat(metrics.lines().filter(line -> line.startsWith("# TYPE"))).hasSize(21);
        assertThat(metrics)
                .contains("job_name=\"" + NASTY_SHOWN.replace("\\", "\\\\").replace("\"", "\\\"") + "\"")
                .doesNotContain("\u001b", "\u009b", "\u202e");

        try (Child check = Child.start(List.of(promtool, "check", "metrics"), Map.of())) {
            try (OutputStream in = check.stdin()) {
                in.write(metrics.getBytes(StandardCharsets.UTF_8));
            }
            assertThat(check.awaitExit()).as("%s", check).isZero();
        }
    }

    @Test
    void shouldPassTheTestsOfTheAlertingRules() {
        assertThat(Child.run(
                        List.of(Tools.promtool().toString(), "test", "rules", "conf/prometheus-rules.test.yaml"),
                        Map.of()))
                .contains("SUCCESS");
    }
}
