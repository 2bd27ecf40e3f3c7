/**
 * Everything that reaches a savepoint. Internal.
 *
 * <p>Class names, field names, field types and enum constants here are permanent: Flink cannot restore a type that has
 * lost one. A type may gain a field, which old state fills with null, zero or false. Times in {@code long} fields are
 * clock times in epoch milliseconds.
 */
package dev.muster.state;
