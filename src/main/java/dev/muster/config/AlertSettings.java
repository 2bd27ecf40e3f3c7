package dev.muster.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where alerts go, and how. Secrets are named by file, and read where the alerts are sent from.
 *
 * @param replica this Muster's name among those that watch the same cluster; null if it is the only one
 * @param renew how often a firing alert is sent again
 * @param lease how long Alertmanager keeps an alert that is not sent again
 * @param replay whether a run over files sends alerts too
 * @param pageUrl where people reach the page, without a slash at its end
 * @param username for basic authentication, with {@code passwordFile}
 * @param tokenFile holds a bearer token
 */
@RecordBuilder
public record AlertSettings(
        List<URI> urls,
        @Nullable String replica,
        Duration renew,
        Duration lease,
        boolean replay,
        @Nullable URI pageUrl,
        @Nullable String username,
        @Nullable String passwordFile,
        @Nullable String tokenFile,
        @Nullable String caCert)
        implements Serializable {

    static AlertSettings read(Section urls, Section replica, Section alerts) {
        alerts.allow("renew", "lease", "replay", "pageUrl", "username", "passwordFile", "tokenFile", "caCert");
        Duration renew = alerts.get("renew").duration(Duration.ofMinutes(1));
        if (renew.compareTo(Duration.ofSeconds(1)) < 0) {
            throw alerts.get("renew").bad("must be at least 1s");
        }
        Duration lease = alerts.get("lease").duration(Duration.ofMinutes(15));
        if (lease.compareTo(renew.multipliedBy(2)) < 0) {
            throw alerts.get("lease").bad("must be at least twice alerts.renew, or alerts expire between renewals");
        }
        checkCredentials(alerts);
        return AlertSettingsBuilder.builder()
                .urls(urls.items().stream().map(Section::httpUrl).distinct().toList())
                .replica(replica.textOrNull())
                .renew(renew)
                .lease(lease)
                .replay(alerts.get("replay").bool(false))
                .pageUrl(alerts.get("pageUrl").present() ? alerts.get("pageUrl").httpUrl() : null)
                .username(alerts.get("username").textOrNull())
                .passwordFile(alerts.get("passwordFile").textOrNull())
                .tokenFile(alerts.get("tokenFile").textOrNull())
                .caCert(alerts.get("caCert").textOrNull())
                .build();
    }

    private static void checkCredentials(Section alerts) {
        Section username = alerts.get("username");
        Section passwordFile = alerts.get("passwordFile");
        if (username.present() != passwordFile.present()) {
            throw username.present()
                    ? username.bad("needs alerts.passwordFile")
                    : passwordFile.bad("needs alerts.username");
        }
        if (username.text("").contains(":")) {
            throw username.bad("must not hold a colon");
        }
        if (username.present() && alerts.get("tokenFile").present()) {
            throw alerts.get("tokenFile").bad("cannot be used beside alerts.username; keep one of them");
        }
    }
}
