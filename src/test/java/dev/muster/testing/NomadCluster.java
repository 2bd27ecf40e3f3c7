package dev.muster.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Real Nomad servers and their clients on loopback. Clients run {@code raw_exec} tasks. Closing ends them all.
 *
 * <pre>{@code
 * try (NomadCluster nomad = NomadCluster.builder().clients("a", "b").acl().start()) {
 *     nomad.submit(hcl);
 *     nomad.awaitRunning("web", 2);
 * }
 * }</pre>
 */
public final class NomadCluster implements AutoCloseable {
    private final NomadVersion version;
    private final Path program;
    private final Path folder;
    private final List<String> everyAgent;
    private final Map<String, String> environment = new ConcurrentHashMap<>();
    private final Map<String, NomadAgent> clients = new LinkedHashMap<>();
    private final List<Server> servers = new ArrayList<>();
    private final boolean mutualTls;
    private final NomadHttp http;

    /** The one that this fixture's own calls go to. */
    private volatile Server server;

    /** One of the servers, which are called {@code server-1} and so on. */
    public final class Server {
        private final String name;
        private final String url;
        private final int rpcPort;
        private final NomadAgent agent;
        private boolean frozen;

        private Server(String name, String url, int rpcPort, NomadAgent agent) {
            this.name = name;
            this.url = url;
            this.rpcPort = rpcPort;
            this.agent = agent;
        }

        public String name() {
            return name;
        }

        public String url() {
            return url;
        }

        /** Its data and ports are kept for {@link #start}. */
        public void kill() {
            agent.process().kill();
            callAWorkingServer();
        }

        public void start() {
            agent.start();
        }

        public void freeze() {
            agent.process().signal("STOP");
            frozen = true;
            callAWorkingServer();
        }

        public void thaw() {
            agent.process().signal("CONT");
            frozen = false;
        }
    }

    /** What to start. HCL given here wins over the fixture's own. */
    public static final class Builder {
        private final Map<String, String> clients = new LinkedHashMap<>();
        private final List<String> everyAgent = new ArrayList<>();
        private final Map<String, String> environment = new HashMap<>();
        private Duration heartbeatGrace = Duration.ofMinutes(5);
        private NomadVersion version = NomadVersion.CURRENT;
        private int servers = 1;
        private boolean mutualTls;

        private Builder() {}

        public Builder version(NomadVersion release) {
            version = release;
            return this;
        }

        public Builder servers(int count) {
            servers = count;
            return this;
        }

        /** Adds clients in datacenter {@code dc1}. */
        public Builder clients(String... names) {
            Stream.of(names).forEach(name -> client(name, ""));
            return this;
        }

        /** Adds a client with settings of its own, such as {@code datacenter = "dc2"}. */
        public Builder client(String name, String hcl) {
            clients.put(name, hcl);
            return this;
        }

        /** Adds settings for every agent. */
        public Builder hcl(String hcl) {
            everyAgent.add(hcl);
            return this;
        }

        /** Sets a variable for the CLI. The API calls follow the {@code NOMAD_*} variables for tokens and TLS too. */
        public Builder environment(String name, String value) {
            environment.put(name, value);
            return this;
        }

        /** How long after a missed heartbeat a node is down. The default is so long that load never causes that. */
        public Builder heartbeatGrace(Duration grace) {
            heartbeatGrace = grace;
            return this;
        }

        /** Turns ACLs on. The cluster's environment then has a management token in {@code NOMAD_TOKEN}. */
        public Builder acl() {
            return hcl("acl { enabled = true }");
        }

        /** Turns mutual TLS on, with files from Nomad's CLI that the cluster's environment names. */
        public Builder mutualTls() {
            mutualTls = true;
            return this;
        }

        /** Returns once a server leads and every client is ready. */
        public NomadCluster start() {
            NomadCluster cluster = new NomadCluster(this);
            try {
                cluster.servers.forEach(Server::start);
                cluster.awaitLeader();
                clients.forEach(cluster::launch);
                clients.keySet().forEach(name -> cluster.awaitNode(name, "ready"));
                return cluster;
            } catch (RuntimeException | AssertionError e) {
                cluster.close();
                throw e;
            }
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    private NomadCluster(Builder builder) {
        version = builder.version;
        program = Tools.nomad(version);
        try {
            folder = Files.createTempDirectory("nomad");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        everyAgent = List.copyOf(builder.everyAgent);
        mutualTls = builder.mutualTls;
        boolean https = mutualTls || builder.environment.containsKey("NOMAD_CACERT");
        if (mutualTls) {
            createCertificates();
        }
        environment.putAll(builder.environment);
        http = new NomadHttp(environment);
        List<Integer> serfPorts =
                Stream.generate(Tools::freePort).limit(builder.servers).toList();
        for (int serfPort : serfPorts) {
            servers.add(server(builder, https ? "https" : "http", serfPort, serfPorts));
        }
        call(servers.get(0));
    }

    private Server server(Builder builder, String scheme, int serfPort, List<Integer> serfPorts) {
        String name = "server-" + (servers.size() + 1);
        int httpPort = Tools.freePort();
        int rpcPort = Tools.freePort();
        String join = serfPorts.size() == 1
                ? ""
                : "server_join { retry_join = %s, retry_interval = \"1s\" }".formatted(addresses(serfPorts.stream()));
        String own = """
                name = "%s"
                ports { http = %d, rpc = %d, serf = %d }
                server {
                  enabled           = true
                  bootstrap_expect  = %d
                  min_heartbeat_ttl = "2s"
                  heartbeat_grace   = "%dms"
                  %s
                }
                """.formatted(
                        name, httpPort, rpcPort, serfPort, serfPorts.size(), builder.heartbeatGrace.toMillis(), join);
        NomadAgent agent = new NomadAgent(version, folder.resolve(name), false, settings("server", own, ""));
        return new Server(name, scheme + "://127.0.0.1:" + httpPort, rpcPort, agent);
    }

    private static String addresses(Stream<Integer> ports) {
        return ports.map(port -> "\"127.0.0.1:" + port + "\"").toList().toString();
    }

    private void call(Server next) {
        server = next;
        environment.put("NOMAD_ADDR", next.url);
    }

    private void callAWorkingServer() {
        servers.stream()
                .filter(each -> !each.frozen && each.agent.process().isAlive())
                .findFirst()
                .ifPresent(this::call);
    }

    public List<Server> servers() {
        return List.copyOf(servers);
    }

    /** Waits until all servers are alive and vote, so that one can be lost, and returns them with the leader first. */
    public List<Server> awaitAllServers() {
        awaitLeader();
        await(
                "all servers to vote",
                () -> http.status("/v1/operator/autopilot/health") == 200
                        && get("/v1/operator/autopilot/health").path("Voters").size() == servers.size());
        String leader = get("/v1/status/leader").asText();
        return servers.stream()
                .sorted(Comparator.comparing(each -> !leader.endsWith(":" + each.rpcPort)))
                .toList();
    }

    /** The address of a server that works, as {@code --nomad} takes it. */
    public String url() {
        return environment.get("NOMAD_ADDR");
    }

    /** The CLI's variables: {@code NOMAD_ADDR}, and those for the management token and TLS if they are on. */
    public Map<String, String> environment() {
        return Map.copyOf(environment);
    }

    /** Runs {@code nomad ARGS} and returns its standard output. Any exit code but 0 fails the test. */
    public String cli(String... args) {
        List<String> command =
                Stream.concat(Stream.of(program.toString()), Stream.of(args)).toList();
        try (Child child = new Child(new ProcessBuilder(command).directory(folder.toFile()), environment)) {
            return child.awaitSuccess();
        }
    }

    /** Registers a job, without waiting for its placement. */
    public void submit(String hcl) {
        register(parse(hcl));
    }

    /** A job file as the API takes it. */
    public ObjectNode parse(String hcl) {
        return (ObjectNode) put(
                "/v1/jobs/parse",
                JsonNodeFactory.instance.objectNode().put("JobHCL", hcl).toString());
    }

    public void register(JsonNode job) {
        put("/v1/jobs", JsonNodeFactory.instance.objectNode().set("Job", job).toString());
    }

    /** Reads a path such as {@code /v1/jobs?namespace=*}. Like all calls here, it fails on any status but 200. */
    public JsonNode get(String path) {
        return http.json("GET", path, "");
    }

    public JsonNode put(String path, String json) {
        return http.json("PUT", path, json);
    }

    public JsonNode delete(String path) {
        return http.json("DELETE", path, "");
    }

    /** Opens a response that does not end, such as the event stream. */
    public InputStream stream(String path) {
        return http.send("GET", path, "", HttpResponse.BodyHandlers.ofInputStream())
                .body();
    }

    public String nodeId(String name) {
        return node(name).orElseThrow().path("ID").asText();
    }

    /** Waits until Nomad gives a client this status, such as {@code down}. */
    public void awaitNode(String name, String status) {
        NomadAgent needed = status.equals("ready") ? clients.get(name) : server.agent;
        needed.process()
                .awaitWhileAlive(
                        name + " to be " + status,
                        () -> node(name)
                                .filter(node -> node.path("Status").asText().equals(status))
                                .isPresent());
    }

    /** Waits until exactly this many allocations of a job, in any namespace, run and are meant to. */
    public void awaitRunning(String job, int count) {
        Predicate<JsonNode> running = allocation -> Stream.of("JobID", "ClientStatus", "DesiredStatus")
                .map(field -> allocation.path(field).asText())
                .toList()
                .equals(List.of(job, "running", "run"));
        String all = "/v1/allocations?namespace=*&task_states=false";
        await(
                count + " running allocations of " + job,
                () -> count == get(all).valueStream().filter(running).count());
    }

    /** Waits until the deployment of the current version of a job in the default namespace has succeeded. */
    public void awaitDeployed(String job) {
        await("the deployment of " + job, () -> {
            JsonNode deployment = get("/v1/job/" + job + "/deployment");
            return deployment.path("Status").asText().equals("successful")
                    && deployment
                            .path("JobVersion")
                            .equals(get("/v1/job/" + job).path("Version"));
        });
    }

    /** Kills the only server. Its data and ports are kept for {@link #startServer}. */
    public void stopServer() {
        server.kill();
    }

    /** Starts the stopped server, and returns once it leads. */
    public void startServer() {
        server.start();
        awaitLeader();
    }

    private void awaitLeader() {
        await(
                "a leader",
                () -> http.status("/v1/status/leader") == 200
                        && Set.of(200, 403).contains(http.status("/v1/nodes")));
        if (!environment.containsKey("NOMAD_TOKEN") && http.status("/v1/nodes") == 403) {
            environment.put(
                    "NOMAD_TOKEN", put("/v1/acl/bootstrap", "").path("SecretID").asText());
        }
    }

    /** Starts one more client, and returns once it is ready. */
    public void addClient(String name, String hcl) {
        launch(name, hcl);
        awaitNode(name, "ready");
    }

    /** Kills a client with its tasks, as a power cut does. Nomad notices after the heartbeat grace. */
    public void killClient(String name) {
        clients.get(name).killWithTasks();
    }

    /** Freezes a client's agent with {@code STOP}, or thaws it with {@code CONT}. */
    public void signalClient(String name, String signal) {
        clients.get(name).process().signal(signal);
    }

    /** Starts a killed client again as the same node, and returns once Nomad calls it ready. */
    public void startClient(String name) {
        clients.get(name).start();
        awaitNode(name, "ready");
    }

    @Override
    public void close() {
        clients.values().forEach(NomadAgent::close);
        servers.forEach(each -> each.agent.close());
        Child.delete(folder);
    }

    private void await(String what, Callable<Boolean> condition) {
        server.agent.process().awaitWhileAlive(what, condition);
    }

    private Optional<JsonNode> node(String name) {
        return get("/v1/nodes")
                .valueStream()
                .filter(node -> node.path("Name").asText().equals(name))
                .findFirst();
    }

    private void launch(String name, String hcl) {
        String own =
                """
                name = "%s"
                ports { http = %d }
                client {
                  enabled = true
                  servers = %s
                  # A nearly full disk must not make allocations vanish.
                  gc_disk_usage_threshold  = 100
                  gc_inode_usage_threshold = 100
                }
                """.formatted(name, Tools.freePort(), addresses(servers.stream().map(each -> each.rpcPort)));
        NomadAgent client =
                new NomadAgent(version, folder.resolve("c" + clients.size()), true, settings("client", own, hcl));
        clients.put(name, client);
        client.start();
    }

    private List<String> settings(String role, String own, String given) {
        String tls = """
                tls {
                  http                = true
                  rpc                 = true
                  verify_https_client = true
                  ca_file             = "%1$s/nomad-agent-ca.pem"
                  cert_file           = "%1$s/global-%2$s-nomad.pem"
                  key_file            = "%1$s/global-%2$s-nomad-key.pem"
                }
                """.formatted(folder, role);
        return Stream.of(List.of(own, mutualTls ? tls : ""), everyAgent, List.of(given))
                .flatMap(List::stream)
                .filter(hcl -> !hcl.isBlank())
                .toList();
    }

    private void createCertificates() {
        cli("tls", "ca", "create");
        Stream.of("-server", "-client", "-cli").forEach(role -> cli("tls", "cert", "create", role));
        environment.put("NOMAD_CACERT", folder.resolve("nomad-agent-ca.pem").toString());
        environment.put(
                "NOMAD_CLIENT_CERT", folder.resolve("global-cli-nomad.pem").toString());
        environment.put(
                "NOMAD_CLIENT_KEY", folder.resolve("global-cli-nomad-key.pem").toString());
    }
}
