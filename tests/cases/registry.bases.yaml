# A registry with a private CA, and another server on port 8443 of its host.
registry-example:
  config: {allowHosts: [harbor.example.test, "harbor.example.test:8443"]}
  hosts:
    - {url: "harbor.example.test:443/v2/", status: 401, chain: <harbor.crt>}
    - {url: "harbor.example.test:8443", status: 404, chain: <harbor.crt>}
