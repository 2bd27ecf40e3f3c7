/** The read-only web page, its internal JSON routes, and the server that also gives the metrics. Internal. */
package dev.muster.view.web;
