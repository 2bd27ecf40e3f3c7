package dev.muster.view.report;

import dev.muster.log.read.KnownNode;
import dev.muster.log.read.Rows;
import dev.muster.log.row.DeviceRow;
import dev.muster.state.Labels;
import dev.muster.state.cluster.NodeStatus;

/** A device's health as the views show it, from worst to best. */
public enum DeviceHealth {
    UNHEALTHY,
    UNKNOWN,
    HEALTHY;

    /** The device's health. "Healthy" becomes unknown while the node is not ready, since the report is then stale. */
    public static DeviceHealth of(DeviceRow device, Rows rows) {
        if (device.healthy() == null) {
            return UNKNOWN;
        }
        if (!device.healthy()) {
            return UNHEALTHY;
        }
        KnownNode node = rows.nodes().get(device.node());
        return node != null && node.row() != null && node.row().status() != NodeStatus.READY ? UNKNOWN : HEALTHY;
    }

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
