package dev.muster.config;

import java.io.Serializable;
import java.net.URI;
import java.util.List;

/** Where alerts go. */
public record AlertSettings(List<URI> urls) implements Serializable {

    static AlertSettings read(Section urls, Section alerts) {
        alerts.allow();
        return new AlertSettings(
                urls.items().stream().map(Endpoints::httpUrl).distinct().toList());
    }
}
