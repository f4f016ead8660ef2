# Spaces, ports, addresses and a trailing comma are fine.
expect: quiet
write: {base: kapp-config, data: {dangerousSkipTLSVerify: "a.test:8443, 10.0.0.5,"}}
