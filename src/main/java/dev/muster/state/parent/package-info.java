/** The state and input of {@code by-parent} and {@code schedules}. */
package dev.muster.state.parent;
