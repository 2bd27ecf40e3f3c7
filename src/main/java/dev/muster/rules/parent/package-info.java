/** The "by parent" stage: the children of a periodic or dispatching job. Internal. */
package dev.muster.rules.parent;
