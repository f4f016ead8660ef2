# The same registry was untrusted before.
expect: warn
base: registry-example
cluster: [{base: kapp-config, data: {caCerts: <other.crt>}}]
old: {base: package-repository}
write: {base: package-repository, spec: {fetch: {imgpkgBundle: {image: "harbor.example.test/repo:v2"}}}}
