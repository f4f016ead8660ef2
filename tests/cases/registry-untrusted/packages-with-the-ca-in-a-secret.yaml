# The Secret hides the ConfigMap.
expect: quiet
base: registry-example
cluster:
  - {base: kapp-config, data: {caCerts: <other.crt>}}
  - {base: kapp-config, kind: Secret, stringData: {caCerts: <ca.crt>}}
write: {base: package-repository}
