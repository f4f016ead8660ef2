# The server's certificate is in a ConfigMap.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: arc-manager}
    rules:
      - {apiGroups: ["", rbac.authorization.k8s.io], resources: [pods, pods/status, secrets, serviceaccounts, roles, rolebindings], verbs: ["*"]}
write:
  base: runner-set
  spec: {githubServerTLS: {certificateFrom: {configMapKeyRef: {name: ca, key: ca.crt}}}}
