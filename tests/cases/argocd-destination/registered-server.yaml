# A trailing slash does not matter, and another cluster's namespaces are not looked up here.
expect: quiet
cluster: [{base: cluster-secret}]
write: {base: remote-application}
