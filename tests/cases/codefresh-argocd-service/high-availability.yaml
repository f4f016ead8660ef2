# Of HA's Redis Services, the proxy is the one to use.
expect: deny
cluster:
  - base: argo-cd-service
    metadata: {name: argocd-server, labels: {app.kubernetes.io/component: server}}
    spec: {ports: [{port: 80}]}
  - base: argo-cd-service
    metadata: {name: argocd-repo-server, labels: {app.kubernetes.io/component: repo-server}}
    spec: {ports: [{port: 8081}]}
  - base: argo-cd-service
    metadata: {name: argocd-redis-ha, labels: {app.kubernetes.io/component: redis}}
    spec: {ports: [{port: 6379}]}
  - base: argo-cd-service
    metadata: {name: argocd-redis-ha-haproxy, labels: {app.kubernetes.io/component: redis}}
    spec: {ports: [{port: 6379}]}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
