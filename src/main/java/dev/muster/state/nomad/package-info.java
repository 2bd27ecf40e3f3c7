/**
 * What the Nomad decoder keeps with a job and with a task, because later events leave it out. No rule reads it.
 */
package dev.muster.state.nomad;
