package dev.muster.log;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.muster.log.row.StreamName;
import java.time.Instant;

/** The fields that every output record has. */
public record Header(
        @JsonProperty("stream") StreamName streamName,
        String key,
        long seq,
        long epoch,
        Instant time,
        String cluster) {}
