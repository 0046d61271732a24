"""Credentials, from a kubeconfig or a service account, as kubectl would find them."""
