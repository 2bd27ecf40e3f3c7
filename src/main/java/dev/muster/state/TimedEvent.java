package dev.muster.state;

/**
 * An event between two stages. It has its own timestamp instead of the stream record's, because one input element or
 * timer can emit events at several clock times.
 */
public interface TimedEvent {
    long clock();
}
