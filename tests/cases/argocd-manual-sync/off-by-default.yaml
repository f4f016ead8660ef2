# Manual sync is a valid choice.
expect: quiet
write: {base: application}
