# Checked against the standard CRDs of Gateway API v1.6.1.
preconditions:
  - name: gateway-api-class
    match: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway}
    requires:
      - object: {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, name: {from: spec.gatewayClassName}}
        remedy: Install the controller and its GatewayClass, or correct gatewayClassName.
      # cert-manager makes the certificates of a Gateway that names an issuer.
      - &certificate
        secret:
          name: {from: "spec.listeners[*].tls.certificateRefs[*].name"}
          namespace: {from: "spec.listeners[*].tls.certificateRefs[*].namespace", default: ""}
        when:
          spec.listeners[*].tls.certificateRefs[*].kind: [Secret, null]
          spec.listeners[*].tls.mode: [Terminate, null]
          metadata.annotations["cert-manager.io/issuer"]: null
          metadata.annotations["cert-manager.io/cluster-issuer"]: null
        remedy: Create the TLS Secret, or correct certificateRefs.
      - &certificate-grant
        object:
          apiVersion: gateway.networking.k8s.io/v1beta1
          kind: ReferenceGrant
          name: "*"
          namespace: {from: "spec.listeners[*].tls.certificateRefs[*].namespace"}
          has:
            spec.from[*].group: gateway.networking.k8s.io
            spec.from[*].kind: {from: kind}
            spec.from[*].namespace: {from: metadata.namespace}
            spec.to[*].group: {from: "spec.listeners[*].tls.certificateRefs[*].group", default: [null, core]}
            spec.to[*].kind: {from: "spec.listeners[*].tls.certificateRefs[*].kind", default: Secret}
            spec.to[*].name: [null, {from: "spec.listeners[*].tls.certificateRefs[*].name"}]
        unless: {"spec.listeners[*].tls.certificateRefs[*].namespace": {from: metadata.namespace}}
        remedy: A reference to another namespace needs such a ReferenceGrant there. Create it.

  - name: gateway-api-listener-set
    match: {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet}
    requires: [*certificate, *certificate-grant]

  - name: gateway-api-http-route
    match: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute}
    requires: &route
      - object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: Gateway
          name: {from: "spec.parentRefs[*].name"}
          namespace: {from: "spec.parentRefs[*].namespace", default: ""}
        when:
          spec.parentRefs[*].kind: [Gateway, null]
          spec.parentRefs[*].group: [gateway.networking.k8s.io, null]
        remedy: Create the Gateway, or correct the name and namespace in parentRefs.
      - object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: ListenerSet
          name: {from: "spec.parentRefs[*].name"}
          namespace: {from: "spec.parentRefs[*].namespace", default: ""}
        when: {"spec.parentRefs[*].kind": ListenerSet, "spec.parentRefs[*].group": [gateway.networking.k8s.io, null]}
        remedy: Create the ListenerSet, or correct the name and namespace in parentRefs.
      - object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: Gateway
          name: {from: "spec.parentRefs[*].name"}
          has:
            spec.listeners[*].name: {from: "spec.parentRefs[*].sectionName", default: "*"}
            spec.listeners[*].port: {from: "spec.parentRefs[*].port", default: "*"}
        when:
          spec.parentRefs[*].kind: [Gateway, null]
          spec.parentRefs[*].group: [gateway.networking.k8s.io, null]
          spec.parentRefs[*].namespace: [null, {from: metadata.namespace}]
        remedy: Make sectionName and port in parentRefs name a listener of the Gateway.
      # By default a listener takes only the routes of its own namespace. A selector is taken to match.
      - object:
          apiVersion: gateway.networking.k8s.io/v1
          kind: Gateway
          name: {from: "spec.parentRefs[*].name"}
          namespace: {from: "spec.parentRefs[*].namespace"}
          has:
            spec.listeners[*].name: {from: "spec.parentRefs[*].sectionName", default: "*"}
            spec.listeners[*].port: {from: "spec.parentRefs[*].port", default: "*"}
            spec.listeners[*].allowedRoutes.namespaces.from: [All, Selector]
        when:
          spec.parentRefs[*].kind: [Gateway, null]
          spec.parentRefs[*].group: [gateway.networking.k8s.io, null]
        unless: {"spec.parentRefs[*].namespace": {from: metadata.namespace}}
        remedy: The route needs a listener that takes routes from other namespaces. Set allowedRoutes on one, or correct parentRefs.
      # A route whose parent is a Service, as in a mesh, needs no grant.
      - object:
          apiVersion: gateway.networking.k8s.io/v1beta1
          kind: ReferenceGrant
          name: "*"
          namespace: {from: "spec.rules[*].backendRefs[*].namespace"}
          has:
            spec.from[*].group: gateway.networking.k8s.io
            spec.from[*].kind: {from: kind}
            spec.from[*].namespace: {from: metadata.namespace}
            spec.to[*].group: {from: "spec.rules[*].backendRefs[*].group", default: [null, core]}
            spec.to[*].kind: {from: "spec.rules[*].backendRefs[*].kind", default: Service}
            spec.to[*].name: [null, {from: "spec.rules[*].backendRefs[*].name"}]
        unless:
          spec.rules[*].backendRefs[*].namespace: {from: metadata.namespace}
          spec.rules[*].backendRefs[*].weight: 0
          spec.parentRefs[0].kind: Service
        remedy: A backend in another namespace needs such a ReferenceGrant there. Create it.
      # In a mesh, the parent is a Service. Some meshes spell the empty group "core".
      - service:
          name: {from: "spec.parentRefs[*].name"}
          namespace: {from: "spec.parentRefs[*].namespace", default: ""}
        when:
          spec.parentRefs[*].kind: Service
          spec.parentRefs[*].group: [core, null]
        remedy: Create the Service, or correct the name and namespace in parentRefs.
      # The CRDs require a port for a Service. A backend of weight 0, such as an idle canary, gets no traffic.
      - service:
          name: {from: "spec.rules[*].backendRefs[*].name"}
          namespace: {from: "spec.rules[*].backendRefs[*].namespace", default: ""}
          port: {from: "spec.rules[*].backendRefs[*].port"}
        when:
          spec.rules[*].backendRefs[*].kind: [Service, null]
          spec.rules[*].backendRefs[*].group: [core, null]
        unless:
          spec.rules[*].backendRefs[*].weight: 0
          # The Prometheus operator makes these, and their names do not tell for which resource.
          spec.rules[*].backendRefs[*].name:
            [prometheus-operated, prometheus-agent-operated, alertmanager-operated, thanos-ruler-operated]
        remedy: Make backendRefs name a Service that exists, and one of its ports (not a targetPort).

  - name: gateway-api-grpc-route
    match: {apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute}
    requires: *route

  - name: gateway-api-tls-route
    match: {apiVersion: gateway.networking.k8s.io/v1, kind: TLSRoute}
    requires: *route

  - name: gateway-api-tcp-route
    match: {apiVersion: gateway.networking.k8s.io/v1, kind: TCPRoute}
    requires: *route

  - name: gateway-api-udp-route
    match: {apiVersion: gateway.networking.k8s.io/v1, kind: UDPRoute}
    requires: *route
