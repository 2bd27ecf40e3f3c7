package dev.muster.log.read;

/**
 * A time for which versions of a stream's rows may be missing.
 *
 * @param why as a sentence without its full stop
 */
public record Gap(Period period, String why) {}
