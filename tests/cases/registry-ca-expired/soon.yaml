# The CA still works.
expect: warn
write: {base: kapp-config, data: {caCerts: <expiring.crt>}}
