/** What the violation rules and the rows may read of a job. Nothing here changes state. */
package dev.muster.rules.job.view;
