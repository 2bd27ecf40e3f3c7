package dev.muster.local;

import dev.muster.config.BadSetting;
import dev.muster.config.Settings;
import dev.muster.config.SettingsBuilder;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.Rows;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Lets a run read what it has written, as any other reader would. */
public final class OwnOutput {
    private OwnOutput() {}

    /** The settings of a reader of this run's output and cluster. */
    public static Settings readerSettings(Settings run) {
        return SettingsBuilder.builder(run)
                .from(run.output())
                .cluster(run.clusterName())
                .build();
    }

    /** Empty if the output cannot be read, as when the run may only write to its topics. */
    static OptionalLong openViolations(Settings run) {
        try (OutputReader output =
                OutputReader.open(readerSettings(run), Set.of(StreamName.SLA_VIOLATIONS), Duration.ZERO)) {
            return OptionalLong.of(output.read().clusters().stream()
                    .flatMap(cluster -> cluster.rows().episodes().stream())
                    .filter(Rows::open)
                    .count());
        } catch (IOException | BadSetting e) {
            LoggerFactory.getLogger(OwnOutput.class).info("The open violations cannot be counted", e);
            return OptionalLong.empty();
        }
    }
}
