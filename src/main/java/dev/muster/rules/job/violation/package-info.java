/** The violation rules whose subject is a job or one of its groups. Each reads a view, and returns a verdict. */
package dev.muster.rules.job.violation;
