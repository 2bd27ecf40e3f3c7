package dev.muster.scheduler.nomad.live;

import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Who asks, and of which region. It is no record, so that no {@code toString} can show the secrets. */
final class NomadCredentials {
    private final Product product;
    private final @Nullable String token;
    private final @Nullable String basicAuth;
    private final @Nullable String region;

    NomadCredentials(Product product, @Nullable String token, @Nullable String userAndPassword, @Nullable String region)
            throws NomadException {
        // The HTTP client would quote a bad header in its exception.
        if (token != null && !token.matches("[!-~]+")) {
            throw new NomadException("the token must be one word of printable ASCII");
        }
        this.product = product;
        this.token = token;
        this.basicAuth = userAndPassword == null ? null : basic(userAndPassword);
        this.region = region;
    }

    private static String basic(String userAndPassword) {
        String pair = userAndPassword.contains(":") ? userAndPassword : userAndPassword + ":";
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(StandardCharsets.UTF_8));
    }

    boolean hasToken() {
        return token != null;
    }

    @Nullable
    String region() {
        return region;
    }

    void sign(HttpRequest.Builder request) {
        if (token != null) {
            request.header(product.tokenHeader(), token);
        }
        if (basicAuth != null) {
            request.header("Authorization", basicAuth);
        }
    }
}
