# kapp-controller compares an entry with the host without its brackets and port.
expect: quiet
write: {base: kapp-config, data: {dangerousSkipTLSVerify: "fd00::10, [fd00::11]:5000"}}
