# client-go refuses two kinds of credentials.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"username": "admin", "bearerToken": "planted-token"}'
