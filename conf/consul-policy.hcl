# All that Muster needs of Consul: the results of the checks.
#
#   consul acl policy create -name muster -rules @conf/consul-policy.hcl
#   consul acl token create -policy-name muster
node_prefix "" {
  policy = "read"
}

service_prefix "" {
  policy = "read"
}
