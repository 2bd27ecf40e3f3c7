package dev.muster.state;

/** An event between two stages. It carries its own time, because one element or timer can cause events at several. */
public interface TimedEvent {
    long clock();
}
