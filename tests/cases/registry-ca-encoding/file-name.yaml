# The field takes the content, not a path.
expect: deny
write:
  apiVersion: run.tanzu.vmware.com/v1alpha3
  kind: KappControllerConfig
  metadata: {name: shop}
  spec: {kappController: {config: {caCerts: /etc/ssl/ca.crt}}}
