# The script pastes the name into a command unquoted.
expect: deny
write: {base: add-cluster-config, data: {contextName: my cluster}}
