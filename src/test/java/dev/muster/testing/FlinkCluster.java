package dev.muster.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.YamlParserUtils;

/** A standalone Flink cluster of real processes, on loopback, with the settings of {@code conf/flink.yaml}. */
public final class FlinkCluster implements AutoCloseable {
    public static final Path JAR = Path.of("target", "muster.jar").toAbsolutePath();

    /** Pekko's remoting has 10 seconds to start, whatever Flink's settings say. A crowded machine needs more. */
    private static final String JVM_OPTIONS =
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dpekko.scheduler.tick-duration=100ms"
                    + " -Dpekko.remote.classic.startup-timeout=" + Child.PATIENCE.toSeconds() + "s";

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path flink = Tools.flinkHome();
    private final int restPort = Tools.freePort();
    private final HttpClient http = HttpClient.newHttpClient();
    private final List<Child> processes = new ArrayList<>();
    private final Deque<Child> taskManagers = new ArrayDeque<>();
    private final Path home;
    private final Child jobManager;

    private FlinkCluster(Path home, String script, List<String> arguments, Map<String, String> settings)
            throws Exception {
        this.home = home;
        configure(settings);
        jobManager = start(script, arguments);
    }

    /** A JobManager that waits for jobs. Configuration, logs, checkpoints and savepoints go under {@code home}. */
    public static FlinkCluster session(Path home) throws Exception {
        return new FlinkCluster(home, "jobmanager.sh", List.of(), Map.of());
    }

    /** A JobManager that runs Muster's jar with these options. */
    public static FlinkCluster application(Path home, List<String> options) throws Exception {
        return application(home, options, Map.of());
    }

    /** The same with more of Flink's settings. */
    public static FlinkCluster application(Path home, List<String> options, Map<String, String> settings)
            throws Exception {
        List<String> arguments = new ArrayList<>(
                List.of("--job-classname", "dev.muster.cli.ClusterMain", "--jars", "local://" + JAR, "--"));
        arguments.addAll(options);
        return new FlinkCluster(home, "standalone-job.sh", arguments, settings);
    }

    private void configure(Map<String, String> settings) throws Exception {
        Path conf = Files.createDirectories(home.resolve("conf"));
        Files.createDirectories(home.resolve("log"));
        for (String file : List.of("log4j-console.properties", "log4j-cli.properties")) {
            Files.copy(flink.resolve("conf").resolve(file), conf.resolve(file));
        }
        Map<String, String> config = new TreeMap<>(
                GlobalConfiguration.loadConfiguration(flink.resolve("conf").toString())
                        .toMap());
        YamlParserUtils.loadYamlFile(Path.of("conf", "flink.yaml").toFile())
                .forEach((key, value) -> config.put(key, value.toString()));
        for (String host : List.of(
                "rest.address",
                "rest.bind-address",
                "jobmanager.rpc.address",
                "jobmanager.bind-host",
                "taskmanager.host",
                "taskmanager.bind-host")) {
            config.put(host, "127.0.0.1");
        }
        config.put("rest.port", Integer.toString(restPort));
        config.put("jobmanager.rpc.port", Integer.toString(Tools.freePort()));
        config.put("env.pid.dir", Files.createDirectories(home.resolve("pid")).toString());
        config.put("io.tmp.dirs", Files.createDirectories(home.resolve("tmp")).toString());
        config.put("web.tmpdir", home.resolve("tmp").toString());
        config.put("user.artifacts.base-dir", home.resolve("tmp").toString());
        config.put(
                "execution.checkpointing.dir",
                home.resolve("checkpoints").toUri().toString());
        config.put(
                "execution.checkpointing.savepoint-dir",
                home.resolve("savepoints").toUri().toString());

        // Flink's default. Each of a job's hundred outputs has a thread that wakes this often, which starves other
        // tests.
        config.put("execution.buffer-timeout.interval", "100ms");
        config.put("taskmanager.numberOfTaskSlots", "2");
        // A killed process refuses connections, so one failed heartbeat finds it, and a slow one has the full timeout.
        config.put("heartbeat.interval", "500ms");
        config.put("heartbeat.rpc-failure-threshold", "1");
        config.put("heartbeat.timeout", "60s");
        config.put("pekko.ask.timeout", "60s");
        config.put("pekko.lookup.timeout", "60s");
        config.put("restart-strategy.exponential-delay.max-backoff", "2s");
        config.putAll(settings);

        Files.write(
                conf.resolve("config.yaml"),
                config.entrySet().stream()
                        .map(entry -> entry.getKey() + ": " + entry.getValue())
                        .toList());
    }

    private Map<String, String> environment() {
        return Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                // Unlike env.java.opts, this also reaches the JVM in which each of Flink's scripts parses the
                // configuration.
                "JAVA_TOOL_OPTIONS",
                JVM_OPTIONS,
                "FLINK_HOME",
                flink.toString(),
                "FLINK_CONF_DIR",
                home.resolve("conf").toString(),
                "FLINK_LOG_DIR",
                home.resolve("log").toString());
    }

    private Child start(String script, List<String> arguments) {
        List<String> command =
                new ArrayList<>(List.of(flink.resolve("bin").resolve(script).toString(), "start-foreground"));
        command.addAll(arguments);
        Child process = Child.start(command, environment());
        processes.add(process);
        return process;
    }

    /** Starts a TaskManager with two slots, without waiting for it. */
    public Child addTaskManager() {
        taskManagers.addLast(start("taskmanager.sh", List.of()));
        return taskManagers.getLast();
    }

    /** Sends SIGKILL to the oldest TaskManager. */
    public void killTaskManager() {
        taskManagers.removeFirst().killAll();
    }

    public void awaitTaskManagers() {
        await("the TaskManagers", () -> {
            try {
                return get("/overview").path("taskmanagers").asInt() == taskManagers.size();
            } catch (IOException notListeningYet) {
                return false;
            }
        });
    }

    /** Waits for a condition, and fails at once if the JobManager ends first. */
    public void await(String what, Callable<Boolean> condition) {
        jobManager.awaitWhileAlive(what, condition);
    }

    /** Starts one of the project's scripts against this cluster. */
    public Child script(String name, List<String> arguments) {
        List<String> command = new ArrayList<>(
                List.of(Path.of("scripts", name).toAbsolutePath().toString()));
        command.addAll(arguments);
        Child script = Child.start(command, environment());
        processes.add(script);
        return script;
    }

    /** Uploads and runs the jar through the REST API, and returns the job's id. */
    public String runThroughRest(List<String> options) throws IOException, InterruptedException {
        String boundary = UUID.randomUUID().toString();
        String head =
                "--" + boundary + "\r\nContent-Disposition: form-data; name=\"jarfile\"; filename=\"muster.jar\"\r\n"
                        + "Content-Type: application/x-java-archive\r\n\r\n";
        JsonNode uploaded = send(request("/jars/upload")
                .header("Content-Type", "multipart/form-data; boundary=" + boundary)
                .POST(BodyPublishers.concat(
                        BodyPublishers.ofString(head),
                        BodyPublishers.ofFile(JAR),
                        BodyPublishers.ofString("\r\n--" + boundary + "--\r\n"))));
        Path jar = Path.of(uploaded.path("filename").asText()).getFileName();
        return send(request("/jars/" + jar + "/run")
                        .POST(BodyPublishers.ofString(JSON.writeValueAsString(Map.of("programArgsList", options)))))
                .path("jobid")
                .asText();
    }

    public JsonNode get(String path) throws IOException, InterruptedException {
        return send(request(path));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + restPort + path))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(Child.PATIENCE);
    }

    private JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(request.build(), BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException("Flink answered " + response.statusCode() + ": " + response.body());
        }
        return JSON.readTree(response.body());
    }

    @Override
    public void close() {
        processes.forEach(Child::close);
    }
}
