mutator:
  base: guard
  kind: MutatingWebhookConfiguration
  webhooks:
    - base: guard-webhook
      failurePolicy: Ignore
      rules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE]}]

mount-without-volume:
  base: deployment
  spec: {template: {spec: {containers: [{name: web, image: web, volumeMounts: [{name: logs, mountPath: /logs}]}]}}}

on-node-port:
  apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}

relabelled:
  base: deployment
  spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}}}

# Revision 1 is deployed, and revision 2 changes its selector.
selector-upgrade:
  cluster: [{base: deployment}, {helmRelease: {status: deployed, objects: [{base: deployment}]}}]
  write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: relabelled}]}}

newer-job:
  base: job
  spec: {template: {spec: {containers: [{name: web, image: "web:2"}]}}}

bound-claim:
  base: claim
  spec: {storageClassName: standard, volumeMode: Filesystem}
  status: {phase: Bound, capacity: {storage: 1Gi}}

larger-claim:
  base: claim
  spec: {storageClassName: standard, resources: {requests: {storage: 2Gi}}}
