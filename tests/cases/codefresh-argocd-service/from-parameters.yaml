# Argo CD's own settings name a Redis that has no labels.
expect: deny
cluster:
  - base: argo-cd-service
    metadata: {name: argocd-server, labels: {app.kubernetes.io/component: server}}
    spec: {ports: [{port: 80}]}
  - base: argo-cd-service
    metadata: {name: argocd-repo-server, labels: {app.kubernetes.io/component: repo-server}}
    spec: {ports: [{port: 8081}]}
  - {apiVersion: v1, kind: Service, metadata: {name: cache}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {redis.server: 'cache:6379'}}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
