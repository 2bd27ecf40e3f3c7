package dev.muster.state.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One measurement or attribute of a device.
 *
 * @param path its keys in the scheduler's nested map, outermost first; flattened because stored types cannot be
 *     recursive
 */
public record DeviceEntry(List<String> path, @Nullable DeviceValue value) {}
