package dev.muster.bench;

import java.util.Map;

/** Where Flink keeps state. */
enum Backend {
    HEAP("heap", Map.of("state.backend.type", "hashmap")),
    ROCKSDB(
            "RocksDB",
            Map.of(
                    "state.backend.type", "rocksdb",
                    "execution.checkpointing.incremental", "true",
                    // A mini-cluster's default of 128 MB would starve it.
                    "taskmanager.memory.managed.size", "1 gb"));

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // It is made by Map.of.
    final Map<String, String> options;

    Backend(String title, Map<String, String> options) {
        this.title = title;
        this.options = options;
    }

    @Override
    public String toString() {
        return title;
    }
}
