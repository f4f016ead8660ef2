# The other cluster may have Argo Rollouts.
expect: quiet
write: {base: remote-application, status: {resources: [{group: argoproj.io, kind: Rollout, name: web}]}}
