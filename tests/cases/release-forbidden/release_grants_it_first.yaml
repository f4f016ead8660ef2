# The installer may bind any role, and Helm sends the binding before the Deployment.
expect: quiet
user: installer
cluster:
  - base: installer-role
    rules:
      - {apiGroups: [""], resources: [secrets], verbs: ["*"]}
      - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: ["*"]}
  - {base: installer-binding}
write:
  helmRelease:
    objects:
      - {base: installer-role, metadata: {name: more}, rules: [{apiGroups: [apps], resources: [deployments], verbs: ["*"]}]}
      - {base: installer-binding, metadata: {name: more}, roleRef: {name: more}}
      - {base: deployment}
