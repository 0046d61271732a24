"""What several systems know of Kubernetes itself."""
