/** The state and input of {@code sla}. */
package dev.muster.state.sla;
