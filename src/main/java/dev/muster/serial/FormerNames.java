package dev.muster.serial;

import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Maps the names in a savepoint of an earlier release to today's. Flink creates serializer snapshots by reflection, so
 * they find the implementation through a {@link ServiceLoader}.
 */
public interface FormerNames {
    /** The name of a field whose values are skipped, or of an enum constant that is read as null. */
    String DROPPED = "";

    /** Today's class for a stored class name, which may be {@link RawValue}; null if the name still holds. */
    @Nullable
    Class<?> type(String storedName);

    /** Today's name for a stored field or enum constant of a type, or {@link #DROPPED}. */
    String member(Class<?> type, String storedName);

    static FormerNames load() {
        return ServiceLoader.load(FormerNames.class, FormerNames.class.getClassLoader())
                .findFirst()
                .orElseThrow();
    }
}
