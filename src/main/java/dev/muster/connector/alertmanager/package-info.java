/** Sends violations to Alertmanager. Internal. */
package dev.muster.connector.alertmanager;
