/** Internal. The benchmark behind {@code scripts/bench}; docs/performance.md gives its method. */
package dev.muster.bench;
