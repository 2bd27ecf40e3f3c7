/** Whether nodes can be drained without taking a service over its budget. Internal. */
package dev.muster.view.drain;
