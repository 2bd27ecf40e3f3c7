package dev.muster.connector.alertmanager;

import static java.util.Objects.requireNonNull;

import dev.muster.config.AlertSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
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

    /** The PEM text of the authorities to trust; null for the JVM's own. */
    @Nullable
    String authorities() throws Unusable {
        return settings.caCert() == null ? null : read("alerts.caCert", settings.caCert());
    }

    static SSLContext trusting(String pem) throws Unusable {
        String complaint = "alerts.caCert holds no PEM certificate";
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            InputStream text = new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8));
            for (Certificate authority : CertificateFactory.getInstance("X.509").generateCertificates(text)) {
                store.setCertificateEntry("authority-" + store.size(), authority);
            }
            if (store.size() == 0) {
                throw new Unusable(complaint, null);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new Unusable(complaint, e);
        }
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
