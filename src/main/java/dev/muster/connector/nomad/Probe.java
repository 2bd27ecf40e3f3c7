package dev.muster.connector.nomad;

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
record Probe(long time, long index, long namespaces, boolean rewound) {

    static Probe take(NomadApi api, Cursor before) throws Trouble, InterruptedException {
        long time = System.currentTimeMillis();
        long index = 0;
        for (Table table : List.of(Table.NODES, Table.JOBS, Table.ALLOCATIONS, Table.DEPLOYMENTS)) {
            index = Math.max(index, api.index(table));
        }
        // Last, so that it covers the namespace of every write up to the index.
        return new Probe(time, index, api.index(Table.NAMESPACES), index < before.highestIndex());
    }
}
