# The settings inside a Helm release are denied before Helm applies anything.
expect: deny
cluster: [{apiVersion: v1, kind: Namespace, metadata: {name: tkg-system}}]
write:
  helmRelease:
    namespace: tkg-system
    objects:
      - {base: kapp-config, kind: Secret, stringData: {caCerts: <ca.crt in base64>}}
