# It says so.
expect: quiet
check:
  offline: true
  complete: true
  files:
    all.yaml:
      - {apiVersion: v1, kind: Namespace, metadata: {name: edge}}
      - {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: proxy}}
      - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: shared, namespace: edge}, spec: {gatewayClassName: proxy, listeners: [{name: http, port: 80, allowedRoutes: {namespaces: {from: All}}}]}}
      - {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: shop}, spec: {parentRefs: [{name: shared, namespace: edge}]}}
