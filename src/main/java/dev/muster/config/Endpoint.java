package dev.muster.config;

import java.io.Serializable;
import java.net.URI;
import java.time.Instant;

/** Where records come from or go to. */
public sealed interface Endpoint extends Serializable {
    /** Standard input or standard output. */
    record Standard() implements Endpoint {}

    /** A file or a folder. */
    record Local(String path) implements Endpoint {}

    /**
     * A place in Kafka.
     *
     * @param name the topic of an input, or the prefix of the output's topics
     */
    record Kafka(String servers, String name) implements Endpoint {}

    /** A running {@code serve}, which only a reading command can ask. The URL has no slash at its end. */
    record Server(URI url) implements Endpoint {}

    /**
     * A stretch of the journal in an output folder.
     *
     * @param first the number of the file to start with, which begins at {@code from}
     */
    record Journal(String output, long first, Instant from, Instant until) implements Endpoint {}
}
