# ARC does not copy annotations to the listener.
expect: quiet
fixtures: [arc-controller]
cluster: [{base: argocd-settings, data: {application.resourceTrackingMethod: annotation}}, {base: argocd-server-deployment}]
write: {base: pruning-set-application}
