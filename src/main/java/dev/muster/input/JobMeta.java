package dev.muster.input;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;

/** Reads a job's user-defined metadata. */
public final class JobMeta {
    private JobMeta() {}

    /**
     * Returns all keys, since only the job stage knows which ones the settings select. Most meta is meant for other
     * tools, so blank, nested and overlong values are skipped, and bad meta never rejects the job's update.
     */
    public static Map<String, String> read(Fields meta, Decoded out) {
        if (meta.present() && !meta.json().isObject()) {
            out.reject(meta.mustBe("a JSON object").getMessage());
        }
        if (meta.json().isEmpty()) {
            return Map.of();
        }
        Map<String, String> texts = new HashMap<>();
        for (Map.Entry<String, JsonNode> entry : meta.json().properties()) {
            String text = entry.getValue().asText("");
            if (!text.isBlank() && text.length() <= Limits.NAME_CHARS) {
                texts.put(entry.getKey(), text);
            }
        }
        return texts;
    }
}
