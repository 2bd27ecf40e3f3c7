package dev.muster.bench.workload;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A simulated job of one group. */
final class Job implements Thing {
    static final String GROUP = "app";

    enum Type {
        SERVICE,
        SYSTEM,
        BATCH
    }

    enum Status {
        PENDING,
        RUNNING,
        DEAD
    }

    /** How a parent starts its children. */
    enum Launch {
        DISPATCH,
        PERIODIC
    }

    final String namespace;
    final String id;
    final Type type;

    /** The newest task by instance, or in a system job by node number. */
    final Map<Integer, Task> slots = new TreeMap<>();

    int count;
    int specVersion;
    Status status = Status.RUNNING;
    boolean edgeOnly;

    @Nullable
    Launch launch;

    @Nullable
    Job parent;

    long created;
    long createIndex;
    long submitted;

    /** The id of the latest rollout. */
    @Nullable
    String deployment;

    boolean updating;

    Job(String namespace, String id, Type type, int count) {
        this.namespace = namespace;
        this.id = id;
        this.type = type;
        this.count = count;
    }

    String key() {
        return namespace + "/" + id;
    }

    boolean belongsOn(Node node) {
        return node.takesWork() && (node.edge || !edgeOnly);
    }
}
