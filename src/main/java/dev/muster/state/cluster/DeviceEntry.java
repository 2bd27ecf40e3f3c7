package dev.muster.state.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One measurement or attribute of a device.
 *
 * @param path the keys that lead to it, outermost first; Flink cannot store the recursive original
 */
public record DeviceEntry(List<String> path, @Nullable DeviceValue value) {}
