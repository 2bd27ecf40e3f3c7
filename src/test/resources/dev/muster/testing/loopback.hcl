# Every test agent gets these settings. Nomad's defaults reach beyond the machine: they listen on all
# interfaces, check for updates, search for Consul, Vault and Docker, and query cloud metadata services.

bind_addr                   = "127.0.0.1"
disable_update_check        = true
disable_anonymous_signature = true

advertise {
  http = "127.0.0.1"
  rpc  = "127.0.0.1"
  serf = "127.0.0.1"
}

# Neither Consul nor Docker can be switched off entirely, so each gets a socket path that no file can have.
consul {
  address          = "unix:///dev/null/none.sock"
  auto_advertise   = false
  server_auto_join = false
  client_auto_join = false
}

plugin "docker" {
  config {
    endpoint = "unix:///dev/null/none.sock"
  }
}

client {
  network_interface = "lo"
  cpu_total_compute = 100000
  memory_total_mb   = 100000

  options = {
    "fingerprint.allowlist" = "arch,cgroup,cpu,host,memory,network,nomad,signal,storage"
    "driver.allowlist"      = "raw_exec"
  }
}

plugin "raw_exec" {
  config {
    enabled = true
  }
}
