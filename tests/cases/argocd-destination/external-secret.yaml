# An ExternalSecret will make the cluster Secret.
expect: quiet
fixtures: [crds]
cluster: [{base: external-secret-crd}]
check:
  files:
    argo.yaml:
      - {base: application, spec: {destination: {server: null, name: edge}}}
      - apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        metadata: {name: edge}
        spec:
          target:
            template:
              metadata: {labels: {argocd.argoproj.io/secret-type: cluster}}
              data: {name: edge}
