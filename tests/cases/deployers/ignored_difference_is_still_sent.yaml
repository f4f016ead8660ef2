rule: release-immutable
expect: deny
config: {rules: {release-api-missing: "off"}}
cluster: [{base: job}]
check:
  repository: true
  files:
    argo/all.yaml:
      - {base: argo-apps, spec: {ignoreDifferences: [{group: batch, kind: Job, jqPathExpressions: [".spec.template.spec.containers[].image"]}]}}
    apps/all.yaml: [{base: changed-job}]
