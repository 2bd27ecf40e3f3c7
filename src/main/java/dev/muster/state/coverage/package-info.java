/** The state and input of {@code coverage} and {@code by-system-job}. */
package dev.muster.state.coverage;
