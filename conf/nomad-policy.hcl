# All that Muster needs of Nomad. It cannot change anything, or read logs, files or variables.
#
#   nomad acl policy apply muster conf/nomad-policy.hcl
#   nomad acl token create -name muster -policy muster
#
# Nomad opens the event stream only for a token that can read the jobs of every namespace.
namespace "*" {
  capabilities = ["list-jobs", "read-job"]
}

node {
  policy = "read"
}
