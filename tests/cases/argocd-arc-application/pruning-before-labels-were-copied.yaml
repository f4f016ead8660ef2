# ARC copies labels only from 0.9.2.
expect: quiet
cluster: [{base: argocd-settings, data: {application.resourceTrackingMethod: label}}]
write: {base: pruning-set-application, spec: {source: {targetRevision: 0.9.1}}}
