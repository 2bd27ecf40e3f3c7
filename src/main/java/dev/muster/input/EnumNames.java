package dev.muster.input;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds an enum's constant by its label, in any letter case and with hyphens, underscores or spaces between words. */
public final class EnumNames {
    private static final ClassValue<Map<String, Object>> CONSTANTS = new ClassValue<>() {
        @Override
        protected Map<String, Object> computeValue(Class<?> type) {
            Map<String, Object> constants = new HashMap<>();
            for (Object constant : type.getEnumConstants()) {
                constants.put(constant.toString(), constant);
                constants.put(plain(constant.toString()), constant);
            }
            return constants;
        }
    };

    private EnumNames() {}

    /** Null if the enum has no such constant. */
    public static <E extends Enum<E>> @Nullable E find(Class<E> type, String label) {
        Map<String, Object> constants = CONSTANTS.get(type);
        Object exact = constants.get(label);
        return type.cast(exact != null ? exact : constants.get(plain(label)));
    }

    private static String plain(String label) {
        return label.strip()
                .toLowerCase(Locale.ROOT)
                .replace("-", "")
                .replace("_", "")
                .replace(" ", "");
    }
}
