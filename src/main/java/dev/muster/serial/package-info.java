/**
 * How Flink stores and ships Muster's types. Internal.
 *
 * <p>Flink's own serializer for records spends a call on every character and every absent field, and copies immutable
 * values. With it, state and shuffles cost more than the rules do.
 */
package dev.muster.serial;
