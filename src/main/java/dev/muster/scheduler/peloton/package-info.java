/** Reads the responses of Peloton's watch API. Internal. */
package dev.muster.scheduler.peloton;
