precondition-invalid-example:
  cluster: [{base: default-storage-class}]
declaration:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: shop-preconditions, labels: {forecheck.dev/kind: preconditions}}
document: {apiVersion: forecheck.dev/v1alpha1, kind: Preconditions}
database-secret: {apiVersion: v1, kind: Secret, metadata: {name: database}, stringData: {pass_word: planted-value}}
postgres-service: {apiVersion: v1, kind: Service, metadata: {name: postgres}, spec: {ports: [{name: sql, port: 5432}]}}
versioned-crd:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: widgets.example.test
    labels: {app.kubernetes.io/version: v1.14.2}
    annotations: {controller-gen.kubebuilder.io/version: v9.0.0}
  spec:
    group: example.test
    scope: Namespaced
    names: {kind: Widget, plural: widgets}
    versions: [{name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
main-widget: {apiVersion: example.test/v1beta1, kind: Widget, metadata: {name: main}}
declared-node:
  apiVersion: v1
  kind: Node
  metadata: {labels: {kubernetes.io/arch: amd64}}
  status: {allocatable: {cpu: 4, memory: 16Gi}}
