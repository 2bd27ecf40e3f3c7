package dev.muster.log.journal;

import dev.muster.state.cluster.DeviceEntry;
import dev.muster.state.cluster.DeviceGroup;
import dev.muster.state.cluster.DeviceValue;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.Requirement;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a node in Muster's own format. */
final class NodeJson {
    /** A level of a device's attributes. */
    private record Branch(Map<String, Map<String, @Nullable Object>> attributes, Map<String, Branch> nested) {
        Branch() {
            this(new HashMap<>(), new HashMap<>());
        }
    }

    private NodeJson() {}

    static void node(Node node, FieldWriter out) throws IOException {
        out.set("node", node.id()).stamp(node.stamp(), node.deleted());
        if (node.deleted()) {
            return;
        }
        Map<Requirement.Kind, List<String>> has = node.capabilities();
        out.set("name", node.name())
                .set("datacenter", node.datacenter())
                .set("pool", node.pool())
                .set("status", node.status())
                .keep("eligible", node.eligible())
                .set("draining", node.draining())
                .set("retiring", node.retiring())
                .set("attributes", node.attributes())
                .objects("devices", node.devices(), NodeJson::devices)
                .keep("drivers", has.get(Requirement.Kind.DRIVER))
                .keep("hostVolumes", has.get(Requirement.Kind.HOST_VOLUME))
                .keep("csiPlugins", has.get(Requirement.Kind.CSI_PLUGIN))
                .keep("hostNetworks", has.get(Requirement.Kind.HOST_NETWORK))
                .keep("networkModes", has.get(Requirement.Kind.NETWORK_MODE))
                .set("unhealthyDrivers", node.unhealthyDrivers())
                .set("capacity", node.capacity())
                .set("joined", node.joinedAt())
                .set("joinIndex", node.joined());
    }

    private static void devices(DeviceGroup group, FieldWriter out) throws IOException {
        Branch root = new Branch();
        for (DeviceEntry entry : group.attributes()) {
            int last = entry.path().size() - 1;
            Branch branch = root;
            for (String key : entry.path().subList(0, last)) {
                branch = branch.nested().computeIfAbsent(key, unused -> new Branch());
            }
            if (entry.value() != null) {
                branch.attributes().put(entry.path().get(last), fields(entry.value()));
            }
        }
        out.set("vendor", group.model().vendor())
                .set("type", group.model().type())
                .set("name", group.model().name())
                .set("instances", group.instances())
                .set("unhealthy", group.unhealthy())
                .set("attributes", root.attributes())
                .set("nested", root.nested());
    }

    private static Map<String, @Nullable Object> fields(DeviceValue value) {
        Map<String, @Nullable Object> fields = new HashMap<>();
        fields.put("bool", value.bool());
        fields.put("string", value.text());
        fields.put("float", value.real());
        fields.put("floatDenominator", value.realDenominator());
        fields.put("int", value.whole());
        fields.put("intDenominator", value.wholeDenominator());
        fields.put("unit", value.unit());
        return fields;
    }
}
