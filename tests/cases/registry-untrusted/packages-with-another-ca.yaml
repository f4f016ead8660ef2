# A PackageRepository relies on kapp-controller's CA.
expect: deny
base: registry-example
cluster: [{base: kapp-config, data: {caCerts: <other.crt>}}]
write: {base: package-repository}
