package dev.muster.rules.job;

import java.util.LinkedHashSet;
import java.util.Set;

/** The rows of a job that may have changed since they were written. */
final class Unwritten {
    boolean stats;

    /** Those of {@code client-status}, by node. */
    final Set<String> nodes = new LinkedHashSet<>();
}
