# envFrom can set the variable, with a prefix.
expect: deny
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec:
      template:
        spec: {containers: [{name: argocd-server, envFrom: [{prefix: ARGOCD_, configMapRef: {name: env}}]}]}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: env}, data: {SERVER_ROOTPATH: /all}}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
