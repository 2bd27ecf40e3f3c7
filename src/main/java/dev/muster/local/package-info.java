/** Runs the job on a mini-cluster in this process. */
package dev.muster.local;
