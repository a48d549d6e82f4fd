"""The default implementations of the protocols: small networks that run at about the speed of MeCab."""
