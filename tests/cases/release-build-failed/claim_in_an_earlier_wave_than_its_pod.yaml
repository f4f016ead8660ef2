expect: warn
check:
  repository: true
  offline: true
  files:
    app.yaml: [{base: argo-apps}]
    apps/all.yaml: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}, provisioner: a.test/b, volumeBindingMode: WaitForFirstConsumer}, {base: claim, metadata: {annotations: {argocd.argoproj.io/sync-wave: "-1"}}, spec: {storageClassName: local}}, {base: deployment, spec: {template: {spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}}}]
