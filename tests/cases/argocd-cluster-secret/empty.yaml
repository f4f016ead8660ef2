# Some controllers create the Secret first, and fill it afterwards.
expect: warn
write: {base: cluster-secret, stringData: null}
