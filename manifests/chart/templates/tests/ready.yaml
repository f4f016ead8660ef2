{{- include "forecheck.requireValues" . -}}
{{- $hook := dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $metadata := include "forecheck.metadataWith" (dict "root" . "name" "forecheck-test" "annotations" $hook) -}}
apiVersion: v1
kind: ServiceAccount
{{ $metadata }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ $metadata }}
rules:
  - {apiGroups: [apps], resources: [deployments], resourceNames: [forecheck], verbs: [get]}
  - {apiGroups: [""], resources: [services], resourceNames: [forecheck], verbs: [get]}
  - {apiGroups: [""], resources: [namespaces], resourceNames: [{{ quote .Release.Namespace }}], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: forecheck-test}
subjects:
  - {kind: ServiceAccount, name: forecheck-test, namespace: {{ quote .Release.Namespace }}}
---
apiVersion: v1
kind: ConfigMap
{{ $metadata }}
data:
  # The test's account may read only what its preconditions name.
  config.yaml: |
    overrides: [{rules: [release-*], mode: "off"}]
  ready.yaml: |
    apiVersion: forecheck.dev/v1alpha1
    kind: Preconditions
    requires:
      - service: {name: forecheck, port: 8443}
      - object: {apiVersion: apps/v1, kind: Deployment, name: forecheck, condition: Available}
        remedy: A replica is ready once it has loaded its config and certificate. Read the log of one that is not.
---
# The image has no shell, so forecheck checks itself.
apiVersion: v1
kind: Pod
{{- $podHook := merge (dict "helm.sh/hook-weight" "1") $hook }}
{{ include "forecheck.podMetadata" (list . "forecheck-test" dict $podHook) }}
  name: forecheck-test
  namespace: {{ quote .Release.Namespace }}
spec:
  serviceAccountName: forecheck-test
  {{- include "forecheck.jobSettings" . | nindent 2 }}
  containers:
    - name: test
      {{- include "forecheck.containerSettings" . | nindent 6 }}
      args:
        - check
        - --cluster
        - --strict
        - --namespace={{ .Release.Namespace }}
        - --config=/etc/forecheck/test/config.yaml
        - /etc/forecheck/test/ready.yaml
      resources: {{- toYaml .Values.resources | nindent 8 }}
      volumeMounts:
        - {name: test, mountPath: /etc/forecheck/test, readOnly: true}
  volumes:
    - name: test
      configMap: {name: forecheck-test}
