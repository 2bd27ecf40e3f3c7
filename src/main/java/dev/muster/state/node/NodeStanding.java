package dev.muster.state.node;

/**
 * What {@code by-node} knows of a node beyond its record, as far as system jobs depend on it.
 *
 * @param switchedOff whether it is down after a planned shutdown
 * @param overdue whether it has stayed so for longer than {@code shutdownGrace}
 * @param replaced whether it is down, and a rebuilt node has taken its name
 * @param busy whether it is ineligible, and still holds work that is not a system job's
 */
public record NodeStanding(boolean switchedOff, boolean overdue, boolean replaced, boolean busy) {
    public static final NodeStanding NONE = new NodeStanding(false, false, false, false);
}
