package dev.muster.testing;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/** A real Consul server on loopback, with ACLs. It joins nothing and checks for no update. */
public final class Consul implements AutoCloseable {
    private static final String MANAGEMENT_TOKEN = "test-management-token";

    private final HttpClient http = HttpClient.newHttpClient();
    private final int port = Tools.freePort();
    private final Child agent;

    public Consul(Path folder) throws IOException {
        String settings =
                """
                node_name                   = "consul"
                data_dir                    = "%s"
                server                      = true
                bootstrap                   = true
                bind_addr                   = "127.0.0.1"
                client_addr                 = "127.0.0.1"
                disable_update_check        = true
                disable_anonymous_signature = true
                ports { http = %d, server = %d, serf_lan = %d, serf_wan = -1, dns = -1, grpc = -1 }
                performance { raft_multiplier = 1 }
                acl {
                  enabled        = true
                  default_policy = "deny"
                  tokens { master = "%s", agent = "%5$s" }
                }
                """.formatted(folder.resolve("data"), port, Tools.freePort(), Tools.freePort(), MANAGEMENT_TOKEN);
        Path file = Files.writeString(Files.createDirectories(folder).resolve("consul.hcl"), settings);
        agent = Child.start(List.of(Tools.consul().toString(), "agent", "-config-file=" + file), Map.of());
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    /** Creates a token with the rules in this policy file, and gives its secret. */
    public String token(Path policy) throws IOException {
        put(
                "/v1/acl/policy",
                JsonNodeFactory.instance
                        .objectNode()
                        .put("Name", "muster")
                        .put("Rules", Files.readString(policy))
                        .toString());
        return Output.json(put("/v1/acl/token", "{\"Policies\": [{\"Name\": \"muster\"}]}"))
                .path("SecretID")
                .asText();
    }

    /** Registers a group's service with one HTTP check, under the id that Nomad gives it. */
    public void register(String allocation, String service, String check, String url) {
        put("/v1/agent/service/register", """
                {"ID": "_nomad-task-%s-group-main-%s-http", "Name": "%2$s",
                 "Checks": [{"Name": "%s", "HTTP": "%s", "Interval": "1s"}]}
                """.formatted(allocation, service, check, url));
    }

    /** Tries again until the server leads and its ACLs are set up. */
    private String put(String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url() + path))
                .header("X-Consul-Token", MANAGEMENT_TOKEN)
                .PUT(BodyPublishers.ofString(body))
                .build();
        AtomicReference<String> answer = new AtomicReference<>();
        agent.awaitWhileAlive("Consul to accept " + path, () -> {
            try {
                HttpResponse<String> response = http.send(request, BodyHandlers.ofString());
                answer.set(response.body());
                return response.statusCode() == 200;
            } catch (ConnectException notListeningYet) {
                return false;
            }
        });
        return answer.get();
    }

    public void kill() {
        agent.kill();
    }

    @Override
    public void close() {
        agent.close();
    }
}
