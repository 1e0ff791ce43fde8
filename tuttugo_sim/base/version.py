"""The release, and the format number of JSON output and result folders."""

VERSION = "1.1.0"
FORMAT = 1
