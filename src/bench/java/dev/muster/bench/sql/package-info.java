/** Internal. The Flink SQL jobs that Muster is measured against. Their statements are resources of this package. */
package dev.muster.bench.sql;
