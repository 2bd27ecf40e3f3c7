package dev.muster.scheduler.nomad.live;

import dev.muster.input.update.Update;
import dev.muster.scheduler.LiveScheduler;
import dev.muster.scheduler.Setting;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Source;
import org.jspecify.annotations.Nullable;

/**
 * How to follow a live Nomad cluster, and the Consul that runs its checks.
 *
 * @param checkRate the most calls a second for the results of Nomad's own checks; 0 not to poll them
 */
public record NomadSettings(
        Access nomad,
        Access consul,
        Duration relist,
        Duration deviceStatsInterval,
        Duration checkInterval,
        int checkRate,
        Duration retention)
        implements LiveScheduler.Connection {
    public static final List<String> SECTIONS =
            Stream.of(Product.values()).map(Product::section).toList();

    public static NomadSettings read(Setting root, Duration retention) {
        Setting nomad = root.get(Product.NOMAD.section());
        return new NomadSettings(
                Access.read(
                        Product.NOMAD, root, "region", "relist", "deviceStatsInterval", "checkInterval", "checkRate"),
                Access.read(Product.CONSUL, root),
                nomad.get("relist").positiveDuration(Duration.ofMinutes(5)),
                nomad.get("deviceStatsInterval").positiveDuration(Duration.ofSeconds(30)),
                nomad.get("checkInterval").positiveDuration(Duration.ofSeconds(10)),
                nomad.get("checkRate").between(0, 1000, 200),
                retention);
    }

    /** Names the source in its reports and rejects, whichever server it reads. */
    public String name() {
        return nomad.urls().size() == 1 ? nomad.urls().get(0).toString() : Product.NOMAD.toString();
    }

    @Override
    public boolean followed() {
        return !nomad.urls().isEmpty();
    }

    @Override
    public Source<Update, ?, ?> source() {
        return NomadSource.of(this);
    }

    @Override
    public Map<String, @Nullable String> files() {
        Map<String, @Nullable String> files = new LinkedHashMap<>();
        for (Access access : List.of(nomad, consul)) {
            String section = access.product().section();
            files.put(section + ".tokenFile", access.tokenFile());
            files.put(section + ".caCert", access.caCert());
            files.put(section + ".clientCert", access.clientCert());
            files.put(section + ".clientKey", access.clientKey());
        }
        return files;
    }
}
