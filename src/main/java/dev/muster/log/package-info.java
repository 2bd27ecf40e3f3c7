/** Muster's output, a keyed changelog: how rows are encoded as records, and which record of a key is the newest. Internal. */
package dev.muster.log;
