/** The state and input of {@code by-node}. */
package dev.muster.state.node;
