# ConfigMaps are read only for githubServerTLS.
expect: quiet
fixtures: [arc-namespace, arc-controller]
cluster:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: arc-manager}
    rules:
      - {apiGroups: ["", rbac.authorization.k8s.io], resources: [pods, pods/status, secrets, serviceaccounts, roles, rolebindings], verbs: ["*"]}
write: {base: runner-set}
