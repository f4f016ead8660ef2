# The server was never filled in.
expect: deny
write: {base: cluster-secret, stringData: {server: "https://<server>"}}
