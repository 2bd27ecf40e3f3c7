package dev.muster.connector.nomad;

import dev.muster.format.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Stores a record as JSON. Its field names are therefore permanent, and it can gain fields without a new version. */
final class JsonSerializer<T> implements SimpleVersionedSerializer<T> {
    private static final int VERSION = 1;

    private final Class<T> type;

    JsonSerializer(Class<T> type) {
        this.type = type;
    }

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
            throw new IOException("The Nomad source's state has version " + version + ", which needs a newer Muster");
        }
        return Json.read(new String(bytes, StandardCharsets.UTF_8), type);
    }
}
