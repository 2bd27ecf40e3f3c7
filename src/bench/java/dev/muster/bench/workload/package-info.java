/** Internal. Simulates a cluster from a seed, and writes its updates in the formats that Muster reads. */
package dev.muster.bench.workload;
