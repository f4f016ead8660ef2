# It has done its work.
expect: quiet
audit: true
cluster:
  - {apiVersion: batch/v1, kind: Job, metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}, spec: {selector: {matchLabels: {app: web}}, template: {spec: {restartPolicy: Never, containers: [{name: web, image: a}]}}}, status: {conditions: [{type: Complete, status: "True"}]}}
