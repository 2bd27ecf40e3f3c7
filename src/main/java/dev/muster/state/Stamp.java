package dev.muster.state;

import java.time.Instant;

/** Orders the updates of one thing: the higher version wins, then the later time. */
public record Stamp(long version, Instant time) implements Comparable<Stamp> {
    @Override
    public int compareTo(Stamp other) {
        return version != other.version ? Long.compare(version, other.version) : time.compareTo(other.time);
    }

    /** Whether an update with this stamp replaces an earlier arrival. Of two equal stamps the later arrival wins. */
    public boolean replaces(Stamp known) {
        return compareTo(known) >= 0;
    }
}
