# A registry with a private CA, and another server on port 8443 of its host.
registry-example:
  fixtures: [crds]
  config: {allowHosts: [harbor.example.test, "harbor.example.test:8443"]}
  hosts:
    - {url: "harbor.example.test:443/v2/", status: 401, chain: <harbor.crt>}
    - {url: "harbor.example.test:8443", status: 404, chain: <harbor.crt>}

# The example names no CA, so the registry is not probed.
registry-config-syntax-example: {}

# The exported value turns verification on again.
registry-env-conflict-example:
  base: registry-example
  alsoDenied: [registry-untrusted]

tanzu-cluster:
  apiVersion: cluster.x-k8s.io/v1beta1
  kind: Cluster
  metadata: {name: shop}
  spec: {topology: {class: tkg-vsphere-default-v1.0.0}}

harbor-variable:
  name: imageRepository
  value: {host: harbor.example.test/tkg}

kapp-config:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: kapp-controller-config, namespace: tkg-system}

tkr-config:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: tkr-controller-config, namespace: tkg-system}
  data: {imageRepository: harbor.example.test/tkg}

kubeadm-template:
  apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
  kind: KubeadmConfigTemplate
  metadata: {name: workers}

package-repository:
  apiVersion: packaging.carvel.dev/v1alpha1
  kind: PackageRepository
  metadata: {name: standard, namespace: tkg-system}
  spec: {fetch: {imgpkgBundle: {image: "harbor.example.test/repo:v1"}}}
