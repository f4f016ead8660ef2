# A block without its end does not load.
expect: deny
write: {base: tkr-config, data: {caCerts: "-----BEGIN CERTIFICATE-----\nMIIB"}}
