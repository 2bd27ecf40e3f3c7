package dev.muster.state.cluster;

import java.util.List;

/**
 * A node's devices of one model.
 *
 * @param unhealthy those of the instances that the node reports unhealthy
 */
public record DeviceGroup(
        DeviceModel model, List<String> instances, List<String> unhealthy, List<DeviceEntry> attributes) {}
