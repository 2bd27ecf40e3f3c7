package dev.muster.scheduler.nomad.live;

import java.util.List;

/**
 * How far Nomad's leader has got. Unlike a heartbeat of the stream, which a server without quorum sends too, it takes
 * consistent reads.
 *
 * @param time the wall-clock time before the reads: every earlier write has an index up to {@code index}
 * @param index that of the last write to nodes, jobs, allocations or deployments
 * @param namespaces that of the last write to namespaces
 * @param rewound whether the index has gone back, as after a restore from a snapshot
 */
record IndexProbe(long time, long index, long namespaces, boolean rewound) {

    static IndexProbe take(NomadApi api, Cursor before) throws NomadException, InterruptedException {
        long time = System.currentTimeMillis();
        long index = 0;
        for (ListEndpoint table :
                List.of(ListEndpoint.NODES, ListEndpoint.JOBS, ListEndpoint.ALLOCATIONS, ListEndpoint.DEPLOYMENTS)) {
            index = Math.max(index, api.index(table));
        }
        // The highest index seen can be that of an evaluation, which is written by itself.
        boolean rewound = index < before.highestIndex() && api.index(ListEndpoint.EVALUATIONS) < before.highestIndex();
        // Last, so that it covers the namespace of every write up to the index.
        return new IndexProbe(time, index, api.index(ListEndpoint.NAMESPACES), rewound);
    }
}
