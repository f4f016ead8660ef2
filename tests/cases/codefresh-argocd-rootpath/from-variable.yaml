# A variable with a value of its own beats the ConfigMap.
expect: deny
fixtures: [argo-cd]
cluster:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {server.rootpath: cm}}
  - base: argo-cd-server
    spec:
      template: {spec: {containers: [{name: argocd-server, env: [{name: ARGOCD_SERVER_ROOTPATH, value: /env}]}]}}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
