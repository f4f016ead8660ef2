# kapp-controller does not read this ConfigMap.
expect: warn
cluster: [{base: kapp-config, kind: Secret}]
write: {base: kapp-config, data: {dangerousSkipTLSVerify: "true"}}
