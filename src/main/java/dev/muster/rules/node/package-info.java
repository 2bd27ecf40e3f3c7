/** The "by node" stage: a node, its devices and what is active on it. Internal. */
package dev.muster.rules.node;
