package dev.muster.connector.alertmanager;

import static java.util.Objects.requireNonNull;

import dev.muster.config.AlertSettings;
import dev.muster.connector.http.Tls;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the files that the settings name, at the time of asking. */
record Credentials(AlertSettings settings) {
    private static final Pattern TOKEN = Pattern.compile("\\p{Graph}+");

    /** A file cannot be used. The reason names its setting and never quotes it. */
    static final class Unusable extends Exception {
        private static final long serialVersionUID = 1L;

        private Unusable(String reason, @Nullable Exception cause) {
            super(reason, cause);
        }

        String reason() {
            return requireNonNull(getMessage());
        }
    }

    /** The value of the {@code Authorization} header. */
    Optional<String> authorization() throws Unusable {
        if (settings.tokenFile() != null) {
            String token = read("alerts.tokenFile", settings.tokenFile());
            if (!TOKEN.matcher(token).matches()) {
                throw new Unusable("alerts.tokenFile must hold one token and nothing else", null);
            }
            return Optional.of("Bearer " + token);
        }
        if (settings.passwordFile() != null) {
            String pair = settings.username() + ":" + read("alerts.passwordFile", settings.passwordFile());
            return Optional.of("Basic " + Base64.getEncoder().encodeToString(pair.getBytes(StandardCharsets.UTF_8)));
        }
        return Optional.empty();
    }

    /** Null to trust the JVM's own authorities. */
    @Nullable
    Tls tls() throws Unusable {
        return settings.caCert() == null ? null : Tls.trusting(read("alerts.caCert", settings.caCert()));
    }

    /** A file's text, without the byte order mark and the line end that an editor adds. */
    private static String read(String setting, String file) throws Unusable {
        try {
            return Files.readString(Path.of(file)).replace("\uFEFF", "").strip();
        } catch (IOException | InvalidPathException e) {
            throw new Unusable(setting + " (" + file + ") cannot be read as text", e);
        }
    }
}
