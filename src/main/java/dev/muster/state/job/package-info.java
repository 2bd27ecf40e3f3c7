/** The state of {@code by-job}. */
package dev.muster.state.job;
