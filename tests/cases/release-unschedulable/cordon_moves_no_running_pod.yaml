# Applying the same template again makes no pod.
expect: quiet
cluster:
  - {base: node-a, spec: {unschedulable: true}}
  - {base: deployment, status: {readyReplicas: 1}}
check: {files: {web.yaml: [{base: deployment}]}}
