package dev.muster.scheduler.nomad.live;

/** One of Nomad's lists, and what a token needs to read it. */
enum ListEndpoint {
    NAMESPACES("/v1/namespaces", "read-job", true),
    NODES("/v1/nodes", "node read", false),
    JOBS("/v1/jobs", "list-jobs", true),
    ALLOCATIONS("/v1/allocations", "read-job", true),
    DEPLOYMENTS("/v1/deployments", "read-job", true);

    static final String ALL_NAMESPACES = "*";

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

    String needs(String namespace) {
        if (!perNamespace) {
            return capability;
        }
        return capability + (namespace.equals(ALL_NAMESPACES) ? " in every namespace" : " in namespace " + namespace);
    }
}
