package dev.muster.state.source;

/** What people call the node with this id. */
public record NodeName(String node, String name) {}
