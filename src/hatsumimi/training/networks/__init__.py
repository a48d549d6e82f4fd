"""Training the networks of `tagging.fast`. Only this folder imports torch, which the `train` extra installs."""
