package dev.muster.bench;

import dev.muster.bench.sql.Baseline;
import dev.muster.cli.InProcess;
import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.concurrent.FutureUtils;

/** Submits the job of an order to a mini-cluster of its own. */
final class Jobs {
    private Jobs() {}

    /** Returns once the job is submitted, with the future of its end. */
    static CompletableFuture<?> start(Order order) throws Exception {
        String format = order.format().toString();
        return switch (order.contender()) {
            case MUSTER -> muster(order).executeAsync().getJobExecutionResult();
            case BACKTEST -> backtest(order);
            case ROWS -> baseline(order, format + "-rows", "rows");
            case TABLES -> baseline(order, format, "tables");
            case COUNTS -> baseline(order, format, "counts");
            case PASS_THROUGH ->
                PassThrough.start(order, muster(order).getConfiguration().toMap())
                        .getJobExecutionResult();
        };
    }

    /** The whole product, as {@code muster run} and {@code flink run} build it. */
    static StreamExecutionEnvironment muster(Order order) throws IOException {
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.createLocalEnvironment(Configuration.fromMap(order.flink()));
        MusterJob.wire(
                env, Settings.read(settingsFile(order), Map.of("input", order.input(), "output", order.output())));
        return env;
    }

    /** The whole command, which reads the folder that is the order's input, and prints to the file that is its output. */
    private static CompletableFuture<?> backtest(Order order) throws IOException {
        String settings = settingsFile(order).toString();
        return FutureUtils.supplyAsync(
                () -> Files.writeString(
                        Path.of(order.output()),
                        InProcess.run("backtest", "--from", order.input(), "--config", settings)),
                command -> new Thread(command).start());
    }

    private static Path settingsFile(Order order) throws IOException {
        return Files.writeString(Files.createTempFile("settings", ".yaml"), order.settings());
    }

    private static CompletableFuture<?> baseline(Order order, String... scripts) throws IOException {
        return Baseline.start(List.of(scripts), order.input(), order.output(), Configuration.fromMap(order.flink()))
                .getJobExecutionResult();
    }
}
