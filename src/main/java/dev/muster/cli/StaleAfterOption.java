package dev.muster.cli;

import dev.muster.config.Durations;
import java.time.Duration;
import org.apache.commons.lang3.ObjectUtils;
import picocli.CommandLine.Option;

/** The {@code --stale-after} option of the commands that report the data's freshness. */
final class StaleAfterOption {
    private static final String NAME = "--stale-after";

    @Option(
            names = NAME,
            paramLabel = "DURATION",
            defaultValue = "30s",
            description = "The age at which data counts as stale (default: ${DEFAULT-VALUE}).")
    private String text;

    Duration limit() {
        return Durations.option(NAME, text);
    }

    /** How long a server may take, which waits for an open Kafka transaction up to the {@link #limit}. */
    Duration patience() {
        return ObjectUtils.min(limit().plus(ReaderCommand.MARGIN), ReaderCommand.SCAN_PATIENCE);
    }
}
