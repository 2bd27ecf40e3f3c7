package dev.muster.cli;

import dev.muster.config.Durations;
import java.time.Duration;
import org.apache.commons.lang3.ObjectUtils;
import picocli.CommandLine.Option;

/** The {@code --stale-after} option of the commands that report the data's freshness. */
final class StaleAfterOption {
    static final String NAME = "--stale-after";
    private static final String DEFAULT = "30s";

    @Option(
            names = NAME,
            paramLabel = "DURATION",
            defaultValue = DEFAULT,
            description = "Call the data stale once it is older than this (default: ${DEFAULT-VALUE}). With Kafka,"
                    + " allow three checkpoint or heartbeat intervals.")
    private String text;

    static Duration defaultLimit() {
        return Durations.option(NAME, DEFAULT);
    }

    Duration limit() {
        return Durations.option(NAME, text);
    }

    /** How long a server may take, which waits for an open Kafka transaction up to the {@link #limit}. */
    Duration patience() {
        return ObjectUtils.min(limit().plus(ReaderCommand.MARGIN), ReaderCommand.SCAN_PATIENCE);
    }
}
