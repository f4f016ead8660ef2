release-api-missing-example:
  onlyInFiles: true

settings:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: settings}

setup-hook:
  base: job
  metadata: {name: setup, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}

widget-crd:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: widgetries.shop.example.test}
  spec:
    group: shop.example.test
    scope: Namespaced
    names: {kind: Widget, plural: widgetries}
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]

widget:
  apiVersion: shop.example.test/v1
  kind: Widget
  metadata: {name: gadget}

# A webhook that fails closed, behind Service guard.
guard-webhook:
  name: guard.example.test
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig: {service: {namespace: default, name: guard}}
  rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: [configmaps, widgetries], operations: [CREATE, UPDATE]}]

guard:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: guard}
  webhooks: [{base: guard-webhook}]

pod-guard:
  base: guard
  kind: MutatingWebhookConfiguration
  webhooks: [{base: guard-webhook, rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}]

guard-service:
  apiVersion: v1
  kind: Service
  metadata: {name: guard}
  spec: {selector: {app: guard}, ports: [{port: 443}]}

guard-endpoints:
  apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: guard-1, labels: {kubernetes.io/service-name: guard}}
  endpoints: [{addresses: [10.0.0.1], conditions: {ready: true}}]

guard-deployment:
  base: deployment
  metadata: {name: guard}
  spec: {selector: {matchLabels: {app: guard}}, template: {metadata: {labels: {app: guard}}}}

release-conflict-example:
  release: {applyMethod: ssa}

release-forbidden-example:
  user: installer
  rehearsal: []

# The next two let user installer write Secrets and ConfigMaps.
installer-role:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: installer}
  rules: [{apiGroups: [""], resources: [configmaps, secrets], verbs: ["*"]}]

installer-binding:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: installer}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: installer}
  subjects: [{kind: User, name: installer}]

misplaced-field:
  base: deployment
  spec: {template: {spec: {containers: [{name: web, image: web, tolerations: [{operator: Exists}]}]}}}

sized-crd:
  base: widget-crd
  spec:
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                x-kubernetes-validations: [{rule: "!has(self.size) || self.size != 7", message: seven is unlucky}]
                properties:
                  size: {type: integer, maximum: 10}
                  engine: {type: string, enum: [classic, stream]}
                  interval: {type: string, pattern: "^[0-9]+s$"}

scaled-by-hand:
  base: deployment
  metadata:
    managedFields:
      - {manager: helm, operation: Apply, fieldsV1: {"f:spec": {"f:selector": {}, "f:template": {}}}}
      - {manager: kubectl, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}
  spec: {replicas: 5, strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}}
