"""The first page of a sweep.

`by_shape` tells from the experiment which question it asks, and hands it to `fit`, `decisions`, `best_play` or
`key_changes`. It then adds the findings for the later pages.
"""
