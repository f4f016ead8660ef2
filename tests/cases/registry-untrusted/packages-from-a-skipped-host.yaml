# kapp-controller does not verify a listed host.
expect: quiet
base: registry-example
cluster: [{base: kapp-config, data: {caCerts: <other.crt>, dangerousSkipTLSVerify: harbor.example.test}}]
write: {base: package-repository}
