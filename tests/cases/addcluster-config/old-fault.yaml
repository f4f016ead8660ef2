# An update is not denied for what the ConfigMap had before.
expect: warn
old: {base: add-cluster-config, data: {labels: env=staging}}
write: {base: add-cluster-config, data: {labels: env=staging, contextName: production}}
