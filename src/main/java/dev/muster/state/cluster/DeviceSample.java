package dev.muster.state.cluster;

import dev.muster.state.Stamp;
import java.util.List;

/** All device measurements of a node at one time. It replaces the sample before it whole. */
public record DeviceSample(String node, Stamp stamp, List<DeviceReading> readings) {}
