package dev.muster.log.row;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One device. Without a recent sample, {@code summary}, {@code stats} and {@code values} are null.
 *
 * @param healthy null if the device was measured but is not in the node's inventory
 * @param deviceGroup {@code vendor/type/name}, whose devices share the {@code attributes}
 */
@RecordBuilder
public record DeviceRow(
        String node,
        @Nullable String nodeName,
        String device,
        String deviceGroup,
        @Nullable Boolean healthy,
        @Nullable String summary,
        @Nullable Map<String, String> stats,
        @Nullable Map<String, Number> values,
        Map<String, String> attributes,
        @Nullable String namespace,
        @Nullable String job,
        @Nullable String task)
        implements Row {
    @Override
    public List<?> identity() {
        return List.of(node, device);
    }
}
