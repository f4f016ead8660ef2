rule: release-api-missing
expect: warn
check:
  repository: true
  offline: true
  files:
    all.yaml: [{apiVersion: batch/v2, kind: Job, metadata: {name: a}}, {apiVersion: scheduling.k8s.io/v1, kind: Workload, metadata: {name: a}}]
