# Muster as a Nomad job, on one node that has Java, the unpacked archive and the settings. docs/operations.md has the steps.
#
#   nomad job run -var node=NAME conf/muster.nomad.hcl
#
# The settings are a file on the node and no template: Nomad kills a task whose template has lost the servers for some
# minutes, which is just when Muster has to page.

variable "node" {
  type        = string
  description = "The name of the node that keeps Muster's state and output."
}

variable "home" {
  type        = string
  description = "Where the archive is unpacked."
  default     = "/opt/muster"
}

variable "config" {
  type        = string
  description = "The settings file."
  default     = "/etc/muster/muster.yaml"
}

variable "password_file" {
  type        = string
  description = "The file with the password of the page and the metrics, which every task on the node can reach."
  default     = "/etc/muster/password"
}

variable "data" {
  type        = string
  description = "The folder for state and output. It outlasts every allocation."
  default     = "/var/lib/muster"
}

variable "user" {
  type        = string
  description = "Who runs Muster, and owns the data folder."
  default     = "muster"
}

variable "port" {
  type        = number
  description = "The loopback port of the page and the metrics."
  default     = 8470
}

variable "memory" {
  type        = number
  description = "Memory in MiB, of which the heap gets three quarters."
  default     = 4096
}

job "muster" {
  type      = "service"
  node_pool = "all"
  priority  = 90

  # On another node Muster would start without its state.
  constraint {
    attribute = "${node.unique.name}"
    value     = var.node
  }

  group "muster" {
    network {
      port "http" {
        static = var.port
      }
    }

    # Never give up: nobody is paged while Muster is down.
    restart {
      attempts = 10
      interval = "1m"
      delay    = "5s"
      mode     = "delay"
    }

    update {
      # A first listing of a large cluster takes minutes.
      healthy_deadline  = "15m"
      progress_deadline = "20m"
    }

    # /healthz needs no password, and gives only its status.
    # No check_restart: the check also fails while Nomad or Kafka is away, and a restart would only delay that page.
    service {
      name     = "muster"
      provider = "nomad"
      address  = "127.0.0.1"
      port     = "http"

      check {
        type     = "http"
        path     = "/healthz"
        interval = "5s"
        timeout  = "2s"
      }
    }

    task "muster" {
      driver = "raw_exec"
      user   = var.user

      config {
        # Nomad cannot set a umask, so a shell keeps output and state from other users, also where they already exist.
        command = "/bin/sh"
        args = [
          "-c", "umask 077 && install -d -m 700 \"$1/out\" \"$1/state\" && shift && exec \"$@\"", "sh", var.data,
          "${var.home}/scripts/muster", "run", "--config", var.config,
          "--output", "${var.data}/out", "--state", "${var.data}/state",
          "--serve", "--listen", "127.0.0.1:${var.port}", "--password-file", var.password_file,
        ]
      }

      env {
        MUSTER_JAVA_OPTS = "-Xmx${floor(var.memory * 3 / 4)}m -Djava.io.tmpdir=${NOMAD_ALLOC_DIR}/tmp"

        # Nomad gives every task the region that it runs in. The one to watch is that of nomad.url, or nomad.region.
        NOMAD_REGION = ""
      }

      # A stop takes a savepoint. This is the most that a client allows, unless its max_kill_timeout is raised.
      kill_timeout = "30s"

      resources {
        cpu    = 2000
        memory = var.memory
      }
    }
  }
}
