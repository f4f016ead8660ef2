# false matches no host, which is what its author wants.
expect: quiet
write: {base: kapp-config, data: {dangerousSkipTLSVerify: "false"}}
