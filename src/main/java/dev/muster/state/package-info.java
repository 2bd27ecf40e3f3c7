/**
 * Everything that reaches a savepoint. Internal.
 *
 * <p>Class names, field names, field types and enum constants here are permanent: a type that has lost one cannot be
 * restored. A type may gain a field, which old state leaves null, zero or false in a record, and at its initial value in
 * a class. Times in {@code long} fields are clock times in epoch milliseconds.
 */
package dev.muster.state;
