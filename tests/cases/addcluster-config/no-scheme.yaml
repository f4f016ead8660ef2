# curl assumes http:// and follows redirects, which may work.
expect: warn
write: {base: add-cluster-config, data: {ingressUrl: runtime.example.test}}
