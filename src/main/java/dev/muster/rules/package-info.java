/** The rules as plain Java: they get state, an update and a time, and know nothing of Flink or JSON. Internal. */
package dev.muster.rules;
