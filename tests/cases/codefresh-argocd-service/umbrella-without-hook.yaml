# A subchart's defaults are not stored, but its ConfigMaps show the addresses.
expect: deny
fixtures: [argo-cd]
write:
  helmRelease:
    template: shop/charts/rt/templates/all.yaml
    values: {rt: {base: runtime-values}}
    objects:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: cap-app-proxy-cm, labels: {helm.sh/chart: rt-0.22.2}}
        data: {isExternalArgoCD: 'true'}
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: event-reporter-cmd-params-cm}
        data: {argocd.server: 'argocd:80'}
