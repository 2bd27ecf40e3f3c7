package dev.muster.state.cluster;

import java.util.List;

/**
 * When a job launches its children.
 *
 * @param crons in Nomad's dialect; empty if they could not be read
 * @param timeZone an id of the time zone database
 */
public record Schedule(List<String> crons, String timeZone, boolean enabled) {}
