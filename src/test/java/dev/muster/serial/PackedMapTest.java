package dev.muster.serial;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedMapTest {
    record Labelled(Map<String, String> labels, String after) {}

    private final ValuePacker<Labelled> packer = new ValuePacker<>(Labelled.class);

    private static SortedMap<String, String> labels(int size) {
        SortedMap<String, String> labels = new TreeMap<>();
        for (int i = 0; i < size; i++) {
            labels.put("key" + i, (i % 2 == 0 ? "\u00e9" : "\u65e5\ud83d").repeat(10 * i));
        }
        return labels;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 16, 17, 200})
    void shouldBeStoredAndReadLikeAnyOtherMap(int size) {
        Labelled plain = new Labelled(labels(size), "end");
        byte[] stored = packer.pack(new Labelled(PackedMap.of(labels(size)), "end"));

        assertThat(stored).isEqualTo(packer.pack(plain));
        assertThat(packer.unpack(stored)).isEqualTo(plain).hasSameHashCodeAs(plain);
        assertThat(plain).isEqualTo(packer.unpack(stored));
    }

    @Test
    void shouldCompareEntriesAndNotTheirOrder() {
        Map<String, String> sorted = PackedMap.of(labels(40));
        Map<String, String> hashed = packer.unpack(packer.pack(new Labelled(new HashMap<>(labels(40)), "")))
                .labels();
        SortedMap<String, String> changed = labels(40);
        changed.put("key2", "x".repeat(20));

        assertThat(hashed).isInstanceOf(PackedMap.class);
        assertThat(hashed.equals(sorted)).isTrue();
        assertThat(PackedMap.of(changed).equals(sorted)).isFalse();
    }
}
