apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# forecheck serves Secret forecheck-tls, which certs/issue.sh or anything else provides, and may write no certificate.
resources:
  - ../../manifests
patches:
  - path: preconditions.yaml
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --tls-cert=/etc/forecheck/tls/tls.crt}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --tls-key=/etc/forecheck/tls/tls.key}
      - {op: add, path: /spec/template/spec/containers/0/volumeMounts/-, value: {name: tls, mountPath: /etc/forecheck/tls, readOnly: true}}
      - {op: add, path: /spec/template/spec/volumes/-, value: {name: tls, secret: {secretName: forecheck-tls}}}
  - target: {kind: Role|RoleBinding}
    patch: |
      {$patch: delete, apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: forecheck}}
