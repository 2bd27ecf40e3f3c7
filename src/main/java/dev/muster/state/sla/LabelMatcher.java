package dev.muster.state.sla;

/**
 * One condition of an Alertmanager silence. A missing label counts as empty.
 *
 * @param regex whether the value is a regular expression for the whole label
 */
public record LabelMatcher(String name, String value, boolean regex, boolean negated) {}
