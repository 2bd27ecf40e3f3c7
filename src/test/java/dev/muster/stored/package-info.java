/**
 * The savepoints of each release, the program that records them, and the tests that resume them. Internal.
 *
 * <p>The tests know the two stories and Muster's output. They know no state's name or layout.
 */
package dev.muster.stored;
