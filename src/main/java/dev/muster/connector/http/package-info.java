/** The HTTP clients for Nomad, Consul and Alertmanager, and their TLS. Internal. */
package dev.muster.connector.http;
