package dev.muster.input;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.AbstractMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an object whose {@link Projection} names them, as an array with a slot for each name. All such objects
 * share the projection's hash table, so none has to build one.
 */
final class ProjectedFields extends AbstractMap<String, JsonNode> {
    private final Projection projection;
    private final @Nullable JsonNode[] slots;

    ProjectedFields(Projection projection, @Nullable JsonNode[] slots) {
        this.projection = projection;
        this.slots = slots;
    }

    @Override
    public @Nullable JsonNode get(Object name) {
        int slot = projection.slot((String) name);
        return slot < 0 ? null : slots[slot];
    }

    @Override
    public boolean isEmpty() {
        for (JsonNode value : slots) {
            if (value != null) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Set<Map.Entry<String, JsonNode>> entrySet() {
        Set<Map.Entry<String, JsonNode>> entries = new LinkedHashSet<>();
        for (int slot = 0; slot < slots.length; slot++) {
            JsonNode value = slots[slot];
            if (value != null) {
                entries.add(Map.entry(projection.name(slot), value));
            }
        }
        return entries;
    }
}
