package dev.muster.state;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** The spelling of enum constants in input, output and settings. */
public final class Labels {
    private static final ClassValue<String[]> KEBAB = new ClassValue<>() {
        @Override
        protected String[] computeValue(Class<?> type) {
            return Arrays.stream(type.getEnumConstants())
                    .map(constant ->
                            ((Enum<?>) constant).name().toLowerCase(Locale.ROOT).replace('_', '-'))
                    .toArray(String[]::new);
        }
    };

    private Labels() {}

    /** Spells {@code NODE_FAILURE} as {@code node-failure}. */
    @SuppressWarnings("EnumOrdinal") // It only finds the constant among those of its own type.
    public static String kebab(Enum<?> constant) {
        return KEBAB.get(constant.getDeclaringClass())[constant.ordinal()];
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
