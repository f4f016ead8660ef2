# An update is not denied for the CA that was there before.
expect: warn
old: {base: kapp-config, data: {caCerts: <ca.crt in base64>}}
write: {base: kapp-config, data: {caCerts: <ca.crt in base64>, noProxy: .example.test}}
