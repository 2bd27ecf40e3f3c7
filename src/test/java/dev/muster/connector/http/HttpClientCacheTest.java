package dev.muster.connector.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;

class HttpClientCacheTest {
    private final HttpClientCache clients = new HttpClientCache(Duration.ofSeconds(1));

    @Test
    void shouldKeepAClientUntilItsAuthoritiesChange() throws Exception {
        HttpClient first = clients.get(trusting("CERTIFICATE", authority(0).getEncoded()));

        assertThat(clients.get(trusting("CERTIFICATE", authority(0).getEncoded())))
                .isSameAs(first);
        assertThat(clients.get(trusting("CERTIFICATE", authority(1).getEncoded())))
                .isNotSameAs(first);
    }

    @Test
    void shouldTakeAuthoritiesAsAPkcs7Bundle() throws Exception {
        byte[] bundle = CertificateFactory.getInstance("X.509")
                .generateCertPath(List.of(authority(0)))
                .getEncoded("PKCS7");

        assertThat(clients.get(trusting("PKCS7", bundle)).sslContext()).isNotSameAs(SSLContext.getDefault());
    }

    @Test
    void shouldGoOnRefusingBadAuthoritiesAndNotFallBackOnTheLastClient() throws Exception {
        clients.get(null);

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> clients.get(trusting("CERTIFICATE", new byte[] {1, 2, 3})))
                    .isInstanceOf(TlsException.class)
                    .hasMessage("the CA file is not valid PEM");
        }
    }

    private static Tls trusting(String label, byte[] content) {
        return Tls.trusting(String.join(
                "\n",
                "-----BEGIN " + label + "-----",
                Base64.getMimeEncoder().encodeToString(content),
                "-----END " + label + "-----"));
    }

    /** One of those that the JVM trusts. */
    private static X509Certificate authority(int index) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init((KeyStore) null);
        return ((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers()[index];
    }
}
