# The listener inherits the tracking label, and is pruned.
expect: warn
fixtures: [arc-controller]
cluster: [{base: argocd-settings, data: {application.resourceTrackingMethod: label}}]
write: {base: pruning-set-application}
