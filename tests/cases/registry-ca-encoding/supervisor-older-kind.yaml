# A TanzuKubernetesCluster wants base64.
expect: deny
write:
  apiVersion: run.tanzu.vmware.com/v1alpha3
  kind: TanzuKubernetesCluster
  metadata: {name: shop}
  spec: {settings: {network: {trust: {additionalTrustedCAs: [{name: corp, data: <ca.crt>}]}}}}
