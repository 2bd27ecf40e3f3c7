package dev.muster.view.explain;

/**
 * The value that a rule runs with.
 *
 * @param value as one writes it in the settings file
 * @param from {@code default}, {@code settings}, {@code job} or {@code override N}
 */
public record Setting(String value, String from) {
    static final String JOB = "job";
}
