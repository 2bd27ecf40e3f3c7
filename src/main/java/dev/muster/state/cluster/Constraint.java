package dev.muster.state.cluster;

/** A placement constraint with Nomad's meaning. Either side may be a {@code ${...}} reference to the node. */
public record Constraint(String attribute, String operator, String value) {}
