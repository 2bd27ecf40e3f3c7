package dev.muster.cli;

import dev.muster.local.CommandFailure;
import dev.muster.view.web.WebServer;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "serve",
        description = {
            "Serves the web page, Prometheus metrics, a health check and the HTTP API.",
            "They are at /, /metrics, /healthz and /api/v1/. The server has no TLS."
        },
        footer = {
            "  muster serve --from out",
            "  muster serve --from kafka://127.0.0.1:9092/muster --listen 127.0.0.1:9000"
        })
final class ServeCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Mixin
    private SourceOptions source;

    @Mixin
    private ClusterOption cluster;

    @Mixin
    private ListenOptions listen;

    @Mixin
    private StaleAfterOption staleAfter;

    /** Returns only if the output cannot be read at first, or the thread is interrupted. */
    @Override
    public Integer call() {
        Duration limit = staleAfter.limit();
        try (WebServer server = WebServer.start(
                source.settings(cluster.name), listen.address(), listen.password(), limit, new Routes(limit))) {
            spec.commandLine().getErr().println(announcement(server));
            new CountDownLatch(1).await();
        } catch (IOException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return 0;
    }

    static String announcement(WebServer server) {
        return "Serving " + server.url() + " and " + server.url() + "metrics. Ctrl-C stops.";
    }
}
