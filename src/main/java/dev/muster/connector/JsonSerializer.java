package dev.muster.connector;

import dev.muster.log.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Stores a connector's position as JSON, so that its record can gain fields without a new version. */
public record JsonSerializer<T>(Class<T> type) implements SimpleVersionedSerializer<T> {
    private static final int VERSION = 1;

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(T value) {
        return Json.write(value).getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public T deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION) {
            throw new IOException("A later release stored this " + type.getSimpleName() + " (version " + version + ")");
        }
        return Json.read(new String(bytes, StandardCharsets.UTF_8), type);
    }
}
