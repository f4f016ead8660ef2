# A dry run has not stored the ConfigMap.
expect: warn
dryRun: true
write: {base: add-cluster-job}
