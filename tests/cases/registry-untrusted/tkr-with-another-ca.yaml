# The TKR controller has its host and its CA in one place.
expect: deny
base: registry-example
write: {base: tkr-config, data: {caCerts: <other.crt>}}
