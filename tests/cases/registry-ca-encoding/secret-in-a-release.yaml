# The settings inside a Helm release are denied before Helm applies anything.
expect: deny
write:
  helmRelease:
    namespace: tkg-system
    objects:
      - {base: kapp-config, kind: Secret, stringData: {caCerts: <ca.crt in base64>}}
