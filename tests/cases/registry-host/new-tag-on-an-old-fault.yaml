# The scheme was there before.
expect: warn
old: {base: package-repository, spec: {fetch: {imgpkgBundle: {image: "https://harbor.example.test/repo:v1"}}}}
write: {base: package-repository, spec: {fetch: {imgpkgBundle: {image: "https://harbor.example.test/repo:v2"}}}}
