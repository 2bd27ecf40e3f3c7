/** The web page, the HTTP API with its client, and the server that also gives the metrics. Internal. */
package dev.muster.view.web;
