"""Playing games: in chunks on threads or a cluster, for outcome rows, or one at a time for a replay."""
