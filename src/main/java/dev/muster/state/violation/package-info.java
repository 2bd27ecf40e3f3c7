/** The episodes of violation rules, which every stage with rules stores, and the state of {@code alerts}. */
package dev.muster.state.violation;
