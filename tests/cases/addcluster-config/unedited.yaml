# The vendor's file has placeholders.
expect: deny
write: {base: add-cluster-config, data: {ingressUrl: <ingressUrl>, contextName: <contextName>, server: <server>}}
