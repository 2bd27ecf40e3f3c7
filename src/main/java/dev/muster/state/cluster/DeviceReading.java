package dev.muster.state.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was measured on one device. */
public record DeviceReading(
        DeviceModel model, String id, @Nullable DeviceValue summary, List<DeviceEntry> stats) {}
