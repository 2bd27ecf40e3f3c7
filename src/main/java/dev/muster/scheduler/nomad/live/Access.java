package dev.muster.scheduler.nomad.live;

import dev.muster.scheduler.Setting;
import java.io.Serializable;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to reach one product's API. Secrets are named by file, and read where the source runs.
 *
 * @param urls the addresses of one cluster; none if the product is not used
 */
record Access(
        Product product,
        List<URI> urls,
        @Nullable String region,
        @Nullable String tokenFile,
        @Nullable String caCert,
        @Nullable String clientCert,
        @Nullable String clientKey)
        implements Serializable {

    /** Reads the product's section, which may also hold the given keys. */
    static Access read(Product product, Setting root, String... otherKeys) {
        Setting section = root.get(product.section());
        section.allow(
                Stream.of(List.of("url"), List.of(otherKeys), List.of("tokenFile", "caCert", "clientCert", "clientKey"))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
        Setting certificate = section.get("clientCert");
        Setting key = section.get("clientKey");
        if (certificate.present() != key.present()) {
            throw certificate.present()
                    ? key.bad("must be set together with " + product.section() + ".clientCert")
                    : certificate.bad("must be set together with " + product.section() + ".clientKey");
        }
        return new Access(
                product,
                urls(product, section.get("url")),
                section.get("region").textOrNull(),
                section.get("tokenFile").textOrNull(),
                section.get("caCert").textOrNull(),
                certificate.textOrNull(),
                key.textOrNull());
    }

    private static List<URI> urls(Product product, Setting url) {
        if (!url.present()) {
            return List.of();
        }
        if (product == Product.CONSUL) {
            return List.of(url.httpUrl());
        }
        if (url.items().isEmpty()) {
            throw url.bad("must name at least one URL");
        }
        return url.items().stream().map(Setting::httpUrl).distinct().toList();
    }
}
