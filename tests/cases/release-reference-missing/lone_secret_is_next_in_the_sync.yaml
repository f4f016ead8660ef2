expect: quiet
cluster: [{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop, namespace: argocd}, status: {resources: [{kind: Secret, name: db, namespace: default, syncWave: 0}]}}]
write: {base: unready-web, status: null, spec: {template: {spec: {containers: [{name: web, image: a, envFrom: [{secretRef: {name: db}}]}]}}}, metadata: {annotations: {argocd.argoproj.io/tracking-id: "shop:apps/Deployment:default/web"}}}
