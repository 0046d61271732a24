"""Saves what is read of a cluster, and feeds the store from saved files instead of one."""
