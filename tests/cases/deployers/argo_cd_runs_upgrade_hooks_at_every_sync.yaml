# It also sends the Secret of a wave before its Job.
rule: release-reference-missing
expect: quiet
check:
  repository: true
  complete: true
  files:
    argo/all.yaml: [{base: argo-apps}]
    apps/all.yaml:
      - {base: migration}
      - {base: database, metadata: {name: database, annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: hook-succeeded}}}
