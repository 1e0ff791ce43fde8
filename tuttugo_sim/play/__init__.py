"""Playing: chunks, threads, the cluster, outcomes and replay."""
