# Both are in its own namespace.
expect: warn
check:
  offline: true
  complete: true
  files:
    all.yaml:
      - {apiVersion: v1, kind: Namespace, metadata: {name: edge}}
      - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a}, spec: {serviceAccountName: tenant, decryption: {secretRef: {name: sops-age}}}}
