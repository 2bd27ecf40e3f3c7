/** The coverage stage: where system jobs should run, and where they do. Internal. */
package dev.muster.rules.coverage;
