# kapp-controller does not read this ConfigMap.
expect: warn
cluster: [{base: kapp-config, kind: Secret}]
write: {base: kapp-config, data: {caCerts: <ca.crt in base64>}}
