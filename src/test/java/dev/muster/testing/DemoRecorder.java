package dev.muster.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/** Plays the demo's incident on a real Nomad, which takes 13 minutes, and writes the event stream to a file. */
public final class DemoRecorder {
    private static final String SERVES = "exec sleep 86400";
    private static final String CRASHES = "sleep 3; exit 1";

    /** The node attributes that describe the recording machine, and what they say instead. */
    private static final Map<String, String> NEUTRAL = Map.of(
            "unique.hostname",
            "host",
            "kernel.version",
            "6.1.0",
            "cpu.modelname",
            "Generic CPU",
            "unique.storage.volume",
            "/dev/disk0");

    private final long startNanos = System.nanoTime();
    private final NomadCluster nomad;

    private DemoRecorder(NomadCluster nomad) {
        this.nomad = nomad;
    }

    /** Takes the gzip file to write. */
    public static void main(String[] args) throws IOException, InterruptedException {
        ByteArrayOutputStream recording = new ByteArrayOutputStream();
        try (NomadCluster nomad =
                NomadCluster.builder().heartbeatGrace(Duration.ofSeconds(25)).start()) {
            InputStream events = nomad.stream(
                    "/v1/event/stream?namespace=*&topic=Job&topic=Allocation&topic=Node&topic=Deployment&topic=Evaluation");
            Thread copier = new Thread(() -> copy(events, recording));
            copier.start();
            new DemoRecorder(nomad).play();
            nomad.stopServer();
            copier.join();
        }
        save(recording.toString(StandardCharsets.UTF_8), Path.of(args[0]));
    }

    static void save(String recording, Path file) throws IOException {
        String neutral = recording.replaceAll("(_image\":\")[^/\"]+", "$1registry.example.com");
        for (Map.Entry<String, String> attribute : NEUTRAL.entrySet()) {
            String name = Pattern.quote('"' + attribute.getKey() + "\":\"");
            neutral = neutral.replaceAll("(" + name + ")[^\"]*", "$1" + attribute.getValue());
        }
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(neutral.getBytes(StandardCharsets.UTF_8));
        }
    }

    private void play() throws InterruptedException {
        nomad.addClient("east-1", "datacenter = \"us-east\"");
        nomad.addClient("east-2", "datacenter = \"us-east\"");
        nomad.addClient("west-1", "datacenter = \"us-west\"");
        nomad.addClient("west-2", "datacenter = \"us-west\"");
        nomad.submit(NomadJob.of("logs", "system").group("shipper").hcl());
        deploy(service("web", "frontend", 1, "4.1", SERVES), "web");
        deploy(service("api", "server", 2, "2.6", SERVES), "api");

        at(0, 50, "a bad release of api");
        nomad.submit(service("api", "server", 2, "2.7", CRASHES));
        at(2, 25, "its fix");
        deploy(service("api", "server", 2, "2.7.1", SERVES), "api");

        at(4, 0, "a healthy rolling update of web");
        deploy(service("web", "frontend", 1, "4.2", SERVES), "web");

        at(6, 0, "west-1 dies");
        nomad.killClient("west-1");
        at(8, 20, "west-1 returns");
        nomad.startClient("west-1");

        at(10, 40, "east-2 dies for good");
        nomad.killClient("east-2");

        // A replay's time is that of its newest frame, so this write carries it past the crash loop's resolution.
        at(12, 50, "a batch job runs");
        nomad.submit(
                NomadJob.of("report", "batch").group("build").running("sleep 8").hcl());
        at(13, 10, "the end");
    }

    private void deploy(String hcl, String job) {
        nomad.submit(hcl);
        nomad.awaitDeployed(job);
    }

    private void at(int minute, int second, String what) throws InterruptedException {
        Duration left = Duration.ofMinutes(minute).plusSeconds(second).minusNanos(System.nanoTime() - startNanos);
        Thread.sleep(Math.max(0, left.toMillis()));
        System.out.printf("%2d:%02d %s%n", minute, second, what);
    }

    private static String service(String name, String group, int atOnce, String release, String script) {
        return NomadJob.service(name, 4)
                .group(group)
                .inGroup("spread { attribute = \"${node.unique.name}\" }")
                .updating(atOnce, "8s")
                .restarts(20, "15s")
                .variable("RELEASE", release)
                .running(script)
                .hcl();
    }

    private static void copy(InputStream events, OutputStream recording) {
        try (events) {
            events.transferTo(recording);
        } catch (IOException e) {
            System.out.println("The stream has ended");
        }
    }
}
