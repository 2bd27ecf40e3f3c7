package dev.muster.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SmallMapTest {
    @Test
    void shouldBehaveAsAHashMapDoes() {
        Random random = new Random(1);
        Map<Integer, Integer> small = new SmallMap<>();
        Map<Integer, Integer> expected = new HashMap<>();
        for (int i = 0; i < 5000; i++) {
            int key = random.nextInt(12);
            int value = i;
            Function<Map<Integer, Integer>, Object> step = switch (random.nextInt(8)) {
                case 0, 1, 2 -> map -> map.put(key, value);
                case 3 -> map -> map.remove(key);
                case 4 -> map -> map.keySet().removeIf(other -> other % 5 == key);
                case 5 ->
                    map -> {
                        map.replaceAll((unused, old) -> old + 1);
                        return map.size();
                    };
                case 6 -> map -> map.containsKey(key);
                default -> map -> map.get(key);
            };

            assertThat(step.apply(small)).isEqualTo(step.apply(expected));
            assertThat(small).isEqualTo(expected).hasSameHashCodeAs(expected);
        }
    }
}
