package dev.muster.bench;

import dev.muster.bench.sql.Baseline;
import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Submits the job of an order to a mini-cluster of its own. */
final class Jobs {
    private Jobs() {}

    static JobClient start(Order order) throws Exception {
        return switch (order.contender()) {
            case MUSTER, FOUR_STREAMS -> muster(order).executeAsync();
            case TABLES -> baseline(order, "tables");
            case COUNTS -> baseline(order, "counts");
            case PASS_THROUGH ->
                PassThrough.start(order, muster(order).getConfiguration().toMap());
        };
    }

    /** The whole product, as {@code muster run} and {@code flink run} build it. */
    static StreamExecutionEnvironment muster(Order order) throws IOException {
        Path settings = Files.writeString(Files.createTempFile("settings", ".yaml"), order.settings());
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(Configuration.fromMap(order.flink()));
        MusterJob.wire(env, Settings.read(settings, Map.of("input", order.input(), "output", order.output())));
        return env;
    }

    private static JobClient baseline(Order order, String script) throws IOException {
        return Baseline.start(
                List.of(order.format().toString(), script),
                order.input(),
                order.output(),
                Configuration.fromMap(order.flink()));
    }
}
