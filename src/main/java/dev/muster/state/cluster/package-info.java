/** Jobs, tasks and nodes as their scheduler reports them, in terms common to all schedulers. */
package dev.muster.state.cluster;
