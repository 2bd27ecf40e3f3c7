/** The state of the Kafka readers, of {@code intake} and of {@code freshness}. */
package dev.muster.state.source;
