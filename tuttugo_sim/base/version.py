"""The release, and the format numbers of JSON output and result folders."""

VERSION = "2.0.0"
FORMAT = 1  # of JSON output
RESULT_FORMAT = 3  # of result folders
