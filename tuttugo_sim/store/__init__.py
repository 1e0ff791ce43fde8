"""Results as data, and the folders that store them.

`records` has the data, `stored` its files and `migrations` those of earlier releases. `marker`, `folder` and `owner`
see to it that nothing of the user's is lost. `tally_store` and `tally_list` keep the games that were played.
"""
