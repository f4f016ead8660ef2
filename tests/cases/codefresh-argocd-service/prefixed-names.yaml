# Helm's and the operator's names have a prefix, and metrics Services share their labels.
expect: deny
cluster:
  - base: argo-cd-service
    metadata: {name: my-server, labels: {app.kubernetes.io/component: server}}
    spec: {ports: [{port: 80}]}
  - base: argo-cd-service
    metadata: {name: my-server-metrics, labels: {app.kubernetes.io/component: server}}
    spec: {ports: [{port: 8083}]}
  - base: argo-cd-service
    metadata: {name: my-server-grpc, labels: {app.kubernetes.io/component: server}}
    spec: {ports: [{port: 80}]}
  - base: argo-cd-service
    metadata: {name: my-repo-server, labels: {app.kubernetes.io/component: repo-server}}
    spec: {ports: [{port: 8081}]}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-0.30}}}}
