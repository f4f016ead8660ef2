# imgpkg falls back to plain HTTP for a .local name.
expect: quiet
config: {allowHosts: ["harbor.local:443", "harbor.local:80"]}
hosts: [{url: "harbor.local:443", failure: the connection was refused}, {url: "harbor.local:80", status: 200}]
write: {base: package-repository, spec: {fetch: {imgpkgBundle: {image: "harbor.local/repo:v1"}}}}
