/**
 * Everything that reaches a savepoint, in one package for each stage that owns it. This one has the parts that several share.
 *
 * <p>A type may gain a field, which old state leaves empty, null, zero or false in a record, and at its initial value in
 * a class. To move a type, or to rename or drop a field or constant, takes an entry in the {@code upgrade} package. Times
 * in {@code long} fields are clock times in epoch milliseconds.
 */
package dev.muster.state;
