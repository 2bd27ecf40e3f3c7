package dev.muster.view.history;

import java.time.Instant;
import java.util.Set;

/**
 * A part of the period in which events of some kinds may be missing from the list.
 *
 * @param why for people, as a sentence without its full stop
 */
public record Unknown(String cluster, Instant since, Instant until, Set<Kind> kinds, String why) {}
