# The hook is the cause, so the failed revision is not reported too.
expect: warn
audit: true
cluster:
  - {apiVersion: batch/v1, kind: Job, metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}, spec: {selector: {matchLabels: {app: web}}, template: {spec: {restartPolicy: Never, containers: [{name: web, image: a}]}}}, status: {conditions: [{type: Failed, status: "True"}]}}
  - {helmRelease: {status: failed, objects: [{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}, spec: {selector: {matchLabels: {app: web}}, template: {spec: {restartPolicy: Never, containers: [{name: web, image: a}]}}}, status: {conditions: [{type: Failed, status: "True"}]}}]}}
  - {base: unready-pod, spec: {restartPolicy: Never}, status: {phase: Failed, containerStatuses: [{name: web, state: {terminated: {exitCode: 3}}}]}}
