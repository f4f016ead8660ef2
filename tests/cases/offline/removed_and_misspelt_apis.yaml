rule: release-api-missing
expect: deny
check:
  repository: true
  offline: true
  files:
    all.yaml: [{apiVersion: apps/v1beta1, kind: Deployment, metadata: {name: a}}, {apiVersion: app/v1, kind: StatefulSet, metadata: {name: a}}, {apiVersion: apps/v1, kind: Deploymnet, metadata: {name: a}}, {apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: a}}, {apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: a}}]
