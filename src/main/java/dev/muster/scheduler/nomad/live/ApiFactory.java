package dev.muster.scheduler.nomad.live;

import static java.util.Objects.requireNonNullElse;

import dev.muster.connector.http.HttpClientCache;
import dev.muster.connector.http.Tls;
import dev.muster.connector.http.TlsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the token and the TLS files anew for each connection, so that they can be rotated. A setting wins over the
 * variable that the product's CLI uses for it.
 */
final class ApiFactory {
    private static final Set<String> TRUE = Set.of("1", "t", "true");
    private static final Set<String> FALSE = Set.of("0", "f", "false");

    private final Access settings;
    private final URI url;
    private final Product product;
    private final Function<String, @Nullable String> environment;
    private final HttpClientCache clients = new HttpClientCache(NomadApi.QUICK);

    ApiFactory(Access settings, URI url, Function<String, @Nullable String> environment) {
        this.settings = settings;
        this.url = url;
        this.product = settings.product();
        this.environment = environment;
    }

    synchronized HttpApi connect() throws NomadException {
        Map<String, String> authHeaders = authHeaders();
        String region = product == Product.NOMAD ? setting(settings.region(), "NOMAD_REGION") : null;
        Tls tls = url.getScheme().equals("https") ? readTls() : null;
        try {
            return new HttpApi(
                    product, clients.get(tls), url, authHeaders, region, tls != null && tls.certificate() == null);
        } catch (TlsException e) {
            throw new NomadException(e.problem());
        }
    }

    private Map<String, String> authHeaders() throws NomadException {
        Map<String, String> headers = new HashMap<>();
        String token =
                settings.tokenFile() == null ? variable(product.tokenVariable()) : read("token", settings.tokenFile());
        if (token != null && !token.isBlank()) {
            // Checked here, because the HTTP client would quote a bad header value in its exception.
            if (!token.strip().matches("[!-~]+")) {
                throw new NomadException("the token must be one word of printable ASCII");
            }
            headers.put(product.tokenHeader(), token.strip());
        }
        String login = variable(product.variable("HTTP_AUTH"));
        if (login != null) {
            byte[] pair = (login.contains(":") ? login : login + ":").getBytes(StandardCharsets.UTF_8);
            headers.put("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
        }
        return headers;
    }

    private Tls readTls() throws NomadException {
        String certificate = setting(settings.clientCert(), product.variable("CLIENT_CERT"));
        String key = setting(settings.clientKey(), product.variable("CLIENT_KEY"));
        if ((certificate == null) != (key == null)) {
            throw new NomadException(product.variable("CLIENT_CERT") + " and " + product.variable("CLIENT_KEY")
                    + " must be set together");
        }
        String nameVariable = product.variable("TLS_SERVER_NAME");
        String serverName = variable(nameVariable);
        return new Tls(
                authorities(),
                certificate == null ? null : read("client certificate", certificate),
                key == null ? null : read("client key", key),
                serverName == null ? null : new Tls.ServerName(serverName, nameVariable),
                product == Product.NOMAD ? is("NOMAD_SKIP_VERIFY", TRUE) : is("CONSUL_HTTP_SSL_VERIFY", FALSE));
    }

    private boolean is(String variable, Set<String> words) {
        return words.contains(requireNonNullElse(variable(variable), "").toLowerCase(Locale.ROOT));
    }

    private @Nullable String authorities() throws NomadException {
        String file = setting(settings.caCert(), product.variable("CACERT"));
        String folder = variable(product.variable("CAPATH"));
        if (file != null || folder == null) {
            return file == null ? null : read("CA", file);
        }
        StringJoiner all = new StringJoiner("\n");
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            for (Path each : files.filter(Files::isRegularFile).sorted().toList()) {
                all.add(read("CA", each.toString()));
            }
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            throw new NomadException("the folder in " + product.variable("CAPATH") + " cannot be read");
        }
        return all.toString();
    }

    private @Nullable String setting(@Nullable String value, String variable) {
        return value != null ? value : variable(variable);
    }

    private @Nullable String variable(String name) {
        String value = environment.apply(name);
        return value == null || value.isEmpty() ? null : value;
    }

    /** The error omits the path, in case a user has put the secret itself in its place. */
    private static String read(String what, String path) throws NomadException {
        try {
            return new String(Files.readAllBytes(Path.of(path)), StandardCharsets.UTF_8).replace("\uFEFF", "");
        } catch (NoSuchFileException e) {
            throw new NomadException("the " + what + " file does not exist where the source runs");
        } catch (IOException | InvalidPathException e) {
            throw new NomadException("the " + what + " file cannot be read");
        }
    }
}
