package dev.muster.log.row;

import java.util.List;

/**
 * Input that could not be used, and the row of the {@code rejects} stream that says so.
 *
 * @param position the line in a file, the offset in a Kafka partition, or the index in Nomad's stream
 * @param cause never quotes the input, which may hold secrets
 */
public record Reject(String source, long position, String cause) implements Row {
    @Override
    public List<?> identity() {
        return List.of(source, position);
    }
}
