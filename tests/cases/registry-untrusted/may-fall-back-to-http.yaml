# imgpkg also tries port 80 of a private address.
expect: warn
config: {allowHosts: [10.0.0.5]}
hosts: [{url: "10.0.0.5:443", status: 401, chain: <harbor.crt>}]
cluster: [{base: kapp-config, data: {caCerts: <other.crt>}}]
write: {base: package-repository, spec: {fetch: {imgpkgBundle: {image: "10.0.0.5/repo:v1"}}}}
