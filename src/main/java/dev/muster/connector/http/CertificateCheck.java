package dev.muster.connector.http;

import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * Checks a server's certificate against another name than the URL's host, or not at all. The JDK adds its own check of
 * the host to every trust manager that is not an {@link X509ExtendedTrustManager}.
 */
final class CertificateCheck extends X509ExtendedTrustManager {
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;

    private final Check check;

    private interface Check {
        void on(X509Certificate[] chain, String authType) throws CertificateException;
    }

    private CertificateCheck(Check check) {
        this.check = check;
    }

    static CertificateCheck none() {
        return new CertificateCheck((chain, authType) -> {});
    }

    static CertificateCheck named(X509TrustManager authorities, String name, String setting) {
        return new CertificateCheck((chain, authType) -> {
            authorities.checkServerTrusted(chain, authType);
            Collection<List<?>> names = chain[0].getSubjectAlternativeNames();
            if (names == null || names.stream().noneMatch(entry -> covers(entry, name))) {
                throw new CertificateException("the certificate does not have the name in " + setting);
            }
        });
    }

    private static boolean covers(List<?> entry, String name) {
        String value = String.valueOf(entry.get(1));
        if (entry.get(0).equals(IP_ADDRESS)) {
            return value.equals(name);
        }
        int dot = name.indexOf('.');
        return entry.get(0).equals(DNS_NAME)
                && (value.equalsIgnoreCase(name) || (dot > 0 && value.equalsIgnoreCase("*" + name.substring(dot))));
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        check.on(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        check.on(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        check.on(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw new CertificateException("Only servers are checked");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }
}
