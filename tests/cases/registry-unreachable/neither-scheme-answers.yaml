# The fallback fails too.
expect: warn
config: {allowHosts: ["10.0.0.5:5000"]}
hosts: [{url: "10.0.0.5:5000", failure: the connection was refused}]
write: {base: package-repository, spec: {fetch: {imgpkgBundle: {image: "10.0.0.5:5000/repo:v1"}}}}
