package dev.muster.scheduler.nomad.live;

import dev.muster.input.update.Update;
import dev.muster.scheduler.LiveScheduler;
import dev.muster.scheduler.Setting;
import java.net.URI;
import java.time.Duration;
import org.apache.flink.api.connector.source.Source;
import org.jspecify.annotations.Nullable;

/**
 * How to follow a live Nomad cluster. Secrets are named by file, and read where the source runs.
 *
 * @param url null if no cluster is followed
 */
public record NomadSettings(
        @Nullable URI url,
        Duration relist,
        Duration deviceStatsInterval,
        @Nullable String tokenFile,
        @Nullable String caCert,
        @Nullable String clientCert,
        @Nullable String clientKey)
        implements LiveScheduler.Connection {

    public static NomadSettings read(Setting nomad) {
        nomad.allow("url", "relist", "deviceStatsInterval", "tokenFile", "caCert", "clientCert", "clientKey");
        if (nomad.get("clientCert").present() != nomad.get("clientKey").present()) {
            throw nomad.get("clientCert").present()
                    ? nomad.get("clientKey").bad("must be set together with nomad.clientCert")
                    : nomad.get("clientCert").bad("must be set together with nomad.clientKey");
        }
        return new NomadSettings(
                nomad.get("url").present() ? nomad.get("url").httpUrl() : null,
                nomad.get("relist").positiveDuration(Duration.ofMinutes(5)),
                nomad.get("deviceStatsInterval").positiveDuration(Duration.ofSeconds(30)),
                nomad.get("tokenFile").textOrNull(),
                nomad.get("caCert").textOrNull(),
                nomad.get("clientCert").textOrNull(),
                nomad.get("clientKey").textOrNull());
    }

    @Override
    public Source<Update, ?, ?> source() {
        return new NomadSource(this);
    }
}
