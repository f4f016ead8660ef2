# kapp-controller reads the ConfigMap only if there is no Secret.
expect: warn
cluster: [{base: kapp-config, kind: Secret}]
write: {base: kapp-config, data: {caCerts: <ca.crt>}}
