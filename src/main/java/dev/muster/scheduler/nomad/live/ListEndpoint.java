package dev.muster.scheduler.nomad.live;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/** One of Nomad's lists, and what a token needs to read it. */
enum ListEndpoint {
    NAMESPACES("/v1/namespaces", "read-job", true),
    NODES("/v1/nodes", "node read", false),
    JOBS("/v1/jobs", "list-jobs", true),
    ALLOCATIONS("/v1/allocations", "read-job", true),
    DEPLOYMENTS("/v1/deployments", "read-job", true),
    EVALUATIONS("/v1/evaluations", "read-job", true),
    VOLUMES("/v1/volumes", "list-jobs", true);

    static final String ALL_NAMESPACES = "*";

    /** Only blocked evaluations and follow-ups explain anything, and a cluster can have many thousands of others. */
    private static final String WAITING = "Status == \"blocked\" or (Status == \"pending\" and PreviousEval != \"\")";

    private final String path;
    private final String capability;
    private final boolean perNamespace;

    ListEndpoint(String path, String capability, boolean perNamespace) {
        this.path = path;
        this.capability = capability;
        this.perNamespace = perNamespace;
    }

    String path() {
        return path;
    }

    /**
     * The query parameters of a full listing.
     *
     * <p>Nomad sorts allocations, deployments and evaluations by their create index, but before 1.10.2 it compares
     * their page tokens as text. Once indexes differ in length, pages then repeat or skip. A search by prefix is sorted
     * and paged by id on every version, and the prefix {@code -} matches all ids because Nomad drops a UUID's hyphens.
     *
     * <p>An allocation's resources say which of its tasks are main ones, and which devices it holds.
     */
    String listOptions() {
        return switch (this) {
            case NAMESPACES, NODES, JOBS -> "";
            case VOLUMES -> "&type=csi";
            case DEPLOYMENTS -> "&prefix=-";
            case EVALUATIONS -> "&prefix=-&filter=" + URLEncoder.encode(WAITING, StandardCharsets.UTF_8);
            case ALLOCATIONS -> "&prefix=-&resources=true";
        };
    }

    String needs(String namespace) {
        if (!perNamespace) {
            return capability;
        }
        return capability + (namespace.equals(ALL_NAMESPACES) ? " in every namespace" : " in namespace " + namespace);
    }
}
