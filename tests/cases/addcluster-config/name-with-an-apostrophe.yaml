# The shell does not parse quotes in a variable's value, and JSON takes this one.
expect: warn
write: {base: add-cluster-config, data: {contextName: "ana's"}}
