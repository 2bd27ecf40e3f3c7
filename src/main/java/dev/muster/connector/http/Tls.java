package dev.muster.connector.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.bouncycastle.asn1.cms.ContentInfo;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.util.Encodable;
import org.jspecify.annotations.Nullable;

/**
 * The TLS settings, with the content of their PEM files.
 *
 * @param authorities null for those that Java trusts
 * @param serverName what the server's certificate must name, if not the URL's host
 */
public record Tls(
        @Nullable String authorities,
        @Nullable String certificate,
        @Nullable String key,
        @Nullable ServerName serverName,
        boolean skipVerify) {
    private static final char[] NO_PASSWORD = new char[0];

    /** A name, and the setting that it comes from, for messages. */
    public record ServerName(String name, String setting) {}

    public static Tls trusting(String authorities) {
        return new Tls(authorities, null, null, null, false);
    }

    void configure(HttpClient.Builder client) throws TlsException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keyManagers(), new TrustManager[] {trustManager()}, null);
            client.sslContext(context);
            if (serverName != null && serverName.name().matches("[A-Za-z0-9-]+(\\.[A-Za-z0-9-]+)*")) {
                SSLParameters parameters = context.getDefaultSSLParameters();
                parameters.setServerNames(List.of(new SNIHostName(serverName.name())));
                client.sslParameters(parameters);
            }
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new TlsException(
                    "the TLS settings cannot be used (" + e.getClass().getSimpleName() + ")");
        }
    }

    private TrustManager trustManager() throws GeneralSecurityException, IOException, TlsException {
        if (skipVerify) {
            return CertificateCheck.none();
        }
        KeyStore trusted = null;
        if (authorities != null) {
            trusted = emptyStore();
            for (Certificate authority : certificates(authorities, "CA")) {
                trusted.setCertificateEntry("ca-" + trusted.size(), authority);
            }
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(trusted);
        X509TrustManager standard = (X509TrustManager) factory.getTrustManagers()[0];
        return serverName == null
                ? standard
                : CertificateCheck.named(standard, serverName.name(), serverName.setting());
    }

    private KeyManager[] keyManagers() throws GeneralSecurityException, IOException, TlsException {
        if (certificate == null || key == null) {
            return new KeyManager[0];
        }
        KeyStore store = emptyStore();
        Certificate[] chain = certificates(certificate, "client certificate").toArray(Certificate[]::new);
        store.setKeyEntry("client", privateKey(key), NO_PASSWORD, chain);
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, NO_PASSWORD);
        return factory.getKeyManagers();
    }

    private static List<Certificate> certificates(String pem, String what)
            throws GeneralSecurityException, IOException, TlsException {
        List<Certificate> certificates = new ArrayList<>();
        for (Object block : blocks(pem, what)) {
            // A ContentInfo is a PKCS #7 bundle of certificates.
            if (block instanceof X509CertificateHolder || block instanceof ContentInfo) {
                certificates.addAll(CertificateFactory.getInstance("X.509")
                        .generateCertificates(new ByteArrayInputStream(((Encodable) block).getEncoded())));
            }
        }
        if (certificates.isEmpty()) {
            throw new TlsException("the " + what + " file holds no PEM certificate");
        }
        return certificates;
    }

    private static PrivateKey privateKey(String pem) throws IOException, TlsException {
        JcaPEMKeyConverter converter =
                new JcaPEMKeyConverter().setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC");
        for (Object block : blocks(pem, "client key")) {
            if (block instanceof PEMKeyPair pair) {
                return converter.getPrivateKey(pair.getPrivateKeyInfo());
            }
            if (block instanceof PrivateKeyInfo info) {
                return converter.getPrivateKey(info);
            }
        }
        throw new TlsException("the client key file holds no PEM key without a password");
    }

    private static List<Object> blocks(String pem, String what) throws TlsException {
        List<Object> blocks = new ArrayList<>();
        try (PEMParser parser = new PEMParser(new StringReader(pem))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                blocks.add(block);
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            throw new TlsException("the " + what + " file is not valid PEM");
        }
        return blocks;
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    /** Keeps the key out of logs. */
    @Override
    public String toString() {
        return "Tls";
    }
}
