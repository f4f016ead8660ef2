# 1Password's operator makes the Secret that this annotation names.
expect: quiet
write: {base: web, metadata: {annotations: {operator.1password.io/item-name: database}}}
