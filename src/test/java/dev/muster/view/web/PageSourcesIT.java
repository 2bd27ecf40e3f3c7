package dev.muster.view.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.MusterProcess;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The page in front of a running Muster. */
class PageSourcesIT extends InBrowser {
    @Test
    void shouldFollowALiveNomadAndWarnWhenItIsLost() throws Exception {
        Path out = Files.createDirectory(folder.resolve("out"));
        Path crash = folder.resolve("crash");
        Path config = Files.writeString(folder.resolve("muster.yaml"), "rules: {availability: {for: 0s}}");
        try (NomadCluster nomad = NomadCluster.builder().clients("rack-1").start();
                WebServer server = WebServerTest.serve(out)) {
            nomad.submit(NomadJob.app("default", "web", 1).failingOn(crash).hcl());
            nomad.awaitDeployed("web");
            try (MusterProcess muster = MusterProcess.start(
                    "run", "--nomad", nomad.url(), "--output", out.toString(), "--config", config.toString())) {
                open(server, "");
                awaitText("#age", "Live");
                awaitText("#grid", "default/web", "ok", "1/1", "rack-1");
                assertThat(text("#warnings")).as("%s", muster).isEmpty();
                click("#grid .job a");
                awaitText("#rules [data-row^=availability]", "quiet", "From the settings: for 0s");

                Files.createFile(crash);
                awaitText("#violations", "availability", "default/web");
                awaitText("#rules tbody tr", "firing", "availability", "It fired at");
                awaitText("#runs", "rack-1", "failed", "exit 3");
                click("#runs tbody a");
                awaitText("#violations", "availability", "default/web");
                awaitText("#rules [data-row^=node-down]", "quiet");
                click("#violations a");

                nomad.stopServer();
                awaitText("#warnings", "Not current", "Muster has lost its source");
                assertThat(browser.getTitle()).isEqualTo("NOT CURRENT · (1) default/web · Muster");
                assertThat(text("#age")).isEmpty();
                assertThat(text("h1")).contains("was alerting");
                assertThat(texts("#rules .badge")).isNotEmpty().noneMatch(state -> state.contains("quiet"));
            }
        }
    }

    @Test
    void shouldCallAPipeAReplayAndFollowItsDeviceSamples() throws Exception {
        Path out = Files.createDirectory(folder.resolve("out"));
        try (WebServer server = WebServerTest.serve(out);
                MusterProcess muster = MusterProcess.start("run", "--input", "-", "--output", out.toString())) {
            pipe(muster, """
                    {"kind": "node", "time": "2026-03-02T10:00:00Z", "node": "n1", "name": "rack-1",
                     "devices": [{"vendor": "acme", "type": "gpu", "name": "A16", "instances": ["0", "1"], "unhealthy": ["1"]}]}
                    {"kind": "task", "time": "2026-03-02T10:00:00Z", "job": "train", "task": "t1", "state": "running", "node": "n1",
                     "devices": ["acme/gpu/A16[0]"]}
                    """ + sample("10:00:10", 4) + heartbeat("10:00:11"));
            open(server, "");
            awaitText("#warnings", "Replay of a file or pipe, still being read, at 2026-03-02 10:00:1");
            awaitText("#devices", "4 / 16 GiB", "default/train", "unhealthy");

            click("#devices a");
            awaitText("#devices", "41.5 C", "held by default/train");
            pipe(muster, sample("10:00:20", 9) + heartbeat("10:00:21"));
            awaitText("#devices", "9 / 16 GiB");

            pipe(muster, heartbeat("10:11:00"));
            muster.stdin().close();
            awaitText("#warnings", "Replay, ended at 2026-03-02 10:11:00 UTC");
            eventually(() ->
                    assertThat(text("#devices")).contains("No recent sample").doesNotContain("GiB"));
        }
    }

    private static String sample(String time, int gibibytes) {
        return """
                {"kind": "devices", "time": "2026-03-02T%sZ", "node": "n1", "stats": [{"vendor": "acme", "type": "gpu", "name": "A16",
                 "instances": {"0": {"summary": {"int": %d, "intDenominator": 16, "unit": "GiB"},
                                     "stats": {"attributes": {"Temperature": {"float": 41.5, "unit": "C"}}}}}}]}
                """.formatted(time, gibibytes);
    }

    private static String heartbeat(String time) {
        return """
                {"kind": "heartbeat", "time": "2026-03-02T%sZ"}
                """.formatted(time);
    }

    private static void pipe(MusterProcess muster, String lines) throws IOException {
        muster.stdin().write(lines.getBytes(StandardCharsets.UTF_8));
        muster.stdin().flush();
    }
}
