# A shared Gateway is in another namespace.
expect: quiet
cluster:
  - {base: gateway-crd}
  - {base: public-gateway, metadata: {namespace: edge}, spec: {listeners: [{name: http, allowedRoutes: {namespaces: {from: All}}}]}}
write:
  helmRelease:
    objects:
      - {base: web-route, spec: {parentRefs: [{name: public, namespace: edge}]}}
      - {base: web-service}
