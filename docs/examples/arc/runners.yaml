# Everything that a runner set needs in its namespace, apart from the Secret github-token.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: runner
---
# The controller's chart gives it no permissions here. The set cannot be deleted without these two, so the
# finalizer keeps them until the controller has cleaned up. The set's annotations tell it their names.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: arc-manager
  finalizers: [actions.github.com/cleanup-protection]
  annotations: {argocd.argoproj.io/sync-wave: "-1"}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [create, delete, get]}
  - {apiGroups: [""], resources: [pods/status], verbs: [get]}
  - {apiGroups: [""], resources: [secrets, serviceaccounts], verbs: [create, delete, get, list, patch, update]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [create, delete, get, patch, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: arc-manager
  finalizers: [actions.github.com/cleanup-protection]
  annotations: {argocd.argoproj.io/sync-wave: "-1"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: arc-manager}
subjects:
  - {kind: ServiceAccount, name: arc-gha-rs-controller, namespace: arc-systems}
---
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  name: linux
  labels:
    app.kubernetes.io/version: "0.14.2"
  annotations:
    actions.github.com/cleanup-manager-role-name: arc-manager
    actions.github.com/cleanup-manager-role-binding: arc-manager
spec:
  githubConfigUrl: https://github.com/example-org
  githubConfigSecret: github-token
  minRunners: 1
  maxRunners: 10
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: runner
      containers:
        - name: runner
          image: ghcr.io/actions/actions-runner:latest
          command: [/home/runner/run.sh]
