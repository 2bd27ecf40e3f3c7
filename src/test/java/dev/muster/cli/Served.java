package dev.muster.cli;

import dev.muster.view.Given;
import dev.muster.view.web.ListenAddress;
import dev.muster.view.web.PasswordAuthenticator;
import dev.muster.view.web.WebServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The web server in this JVM, and the ways to ask it. */
record Served(WebServer server) implements AutoCloseable {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    /** All that a command leaves behind. */
    record Result(int exit, String out, String err) {}

    static Served from(Object output) throws IOException {
        return from(output, 0, null);
    }

    static Served from(Object output, int port, @Nullable Path passwordFile) throws IOException {
        return new Served(WebServer.start(
                Given.reading(output),
                ListenAddress.of("127.0.0.1:" + port, List.of()),
                passwordFile == null ? null : PasswordAuthenticator.read(passwordFile),
                Duration.ofSeconds(30),
                new Routes(Duration.ofSeconds(30))));
    }

    /** Runs a command whose arguments are separated by spaces. */
    static Result muster(String call, Object from) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Main.execute(new PrintWriter(out), new PrintWriter(err), (call + " --from " + from).split(" "));
        return new Result(exit, out.toString(), err.toString());
    }

    Result muster(String call) {
        return muster(call, url());
    }

    URI url() {
        return server.url();
    }

    HttpResponse<String> get(String route) throws IOException, InterruptedException {
        return send("GET", route, "");
    }

    HttpResponse<String> send(String method, String route, String body, String... headers)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url() + "api/v1/" + route))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        return HTTP.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    @Override
    public void close() {
        server.close();
    }
}
