/** The journal: what a run has read, written in Muster's own format and read back for a replay. */
package dev.muster.log.journal;
