package dev.muster.testing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** Calls Nomad's API as its CLI would under the same environment. It shares no code with the source under test. */
final class NomadHttp {
    private final Map<String, String> environment;
    private final HttpClient client;

    /** The map is read at each call, so a token put there later is used. */
    NomadHttp(Map<String, String> environment) {
        this.environment = environment;
        HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        if (environment.containsKey("NOMAD_CACERT")) {
            builder.sslContext(tls(environment));
        }
        client = builder.build();
    }

    <T> HttpResponse<T> send(String method, String path, String body, HttpResponse.BodyHandler<T> handler) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(environment.get("NOMAD_ADDR") + path))
                .timeout(Child.PATIENCE)
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (environment.containsKey("NOMAD_TOKEN")) {
            request.header("X-Nomad-Token", environment.get("NOMAD_TOKEN"));
        }
        try {
            return client.send(request.build(), handler);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** The status of a GET, or 0 if nothing answers. */
    int status(String path) {
        try {
            return send("GET", path, "", HttpResponse.BodyHandlers.discarding()).statusCode();
        } catch (UncheckedIOException unreachable) {
            return 0;
        }
    }

    JsonNode json(String method, String path, String body) {
        HttpResponse<String> response = send(method, path, body, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new AssertionError(method + " " + path + " gave " + response.statusCode() + ": " + response.body());
        }
        try {
            return JsonMapper.builder().build().readTree(response.body());
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SSLContext tls(Map<String, String> environment) {
        try {
            char[] password = new char[0];
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setCertificateEntry("ca", certificates(environment.get("NOMAD_CACERT"))[0]);
            if (environment.containsKey("NOMAD_CLIENT_KEY")) {
                PrivateKey key = key(environment.get("NOMAD_CLIENT_KEY"));
                store.setKeyEntry("client", key, password, certificates(environment.get("NOMAD_CLIENT_CERT")));
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password);
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Certificate[] certificates(String file) throws IOException, GeneralSecurityException {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return CertificateFactory.getInstance("X.509")
                    .generateCertificates(in)
                    .toArray(Certificate[]::new);
        }
    }

    private static PrivateKey key(String file) throws IOException {
        try (Reader in = Files.newBufferedReader(Path.of(file))) {
            Object pem = new PEMParser(in).readObject();
            PrivateKeyInfo info = pem instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : (PrivateKeyInfo) pem;
            return new JcaPEMKeyConverter().getPrivateKey(info);
        }
    }
}
