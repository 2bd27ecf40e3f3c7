package dev.muster.state;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The spelling of enum constants in input, output and settings. */
public final class Labels {
    private static final ClassValue<Map<Enum<?>, String>> KEBAB = new ClassValue<>() {
        @Override
        protected Map<Enum<?>, String> computeValue(Class<?> type) {
            Map<Enum<?>, String> labels = new HashMap<>();
            for (Object value : type.getEnumConstants()) {
                Enum<?> constant = (Enum<?>) value;
                labels.put(constant, constant.name().toLowerCase(Locale.ROOT).replace('_', '-'));
            }
            return labels;
        }
    };

    private Labels() {}

    /** Spells {@code NODE_FAILURE} as {@code node-failure}. */
    public static String kebab(Enum<?> constant) {
        return requireNonNull(KEBAB.get(constant.getDeclaringClass()).get(constant));
    }

    /** The constant whose {@code toString} is the label. */
    public static <E extends Enum<E>> Optional<E> parse(Class<E> type, String label) {
        for (E constant : type.getEnumConstants()) {
            if (constant.toString().equals(label)) {
                return Optional.of(constant);
            }
        }
        return Optional.empty();
    }

    /** All labels of an enum, for a message that says what is allowed. */
    public static String all(Class<? extends Enum<?>> type) {
        return Arrays.stream(type.getEnumConstants()).map(Object::toString).collect(Collectors.joining(", "));
    }
}
