package dev.muster.input;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;

/** Reads the free keys and values that a job's owner gave it. */
public final class JobMeta {
    private JobMeta() {}

    /**
     * Gives all of them, since only the stage that stores a job knows which the settings name. Most meta is meant
     * for other tools, so a value that is no short text is passed over, and nothing here costs the job its update.
     */
    public static Map<String, String> read(Fields meta, Decoded out) {
        if (meta.present() && !meta.json().isObject()) {
            out.reject(requireNonNull(meta.mustBe("a JSON object").getMessage()));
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
