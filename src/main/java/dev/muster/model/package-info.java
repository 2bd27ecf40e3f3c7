/** What flows into the job and what comes out of it. Immutable and internal. */
package dev.muster.model;
