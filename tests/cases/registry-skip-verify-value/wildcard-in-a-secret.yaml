# A Secret's value is not quoted.
expect: deny
write: {base: kapp-config, kind: Secret, stringData: {dangerousSkipTLSVerify: "*.planted-token.test"}}
