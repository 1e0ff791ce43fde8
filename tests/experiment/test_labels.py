"""Plugins that share a name get labels that tell them apart."""

from dataclasses import replace

from tuttugo_sim.experiment.plugin_lists.labels import file_labeller
from tuttugo_sim.games import tuttugo


def test_a_label_has_as_much_of_the_path_as_it_needs():
    files = ["a/x/p.py", "b/x/p.py", "b/y/p.py", "q.py", "./q.py", ""]
    policies = [replace(tuttugo.random, file=file) for file in files]
    alone = replace(tuttugo.likeliest, file="p.py")
    labelled = file_labeller([*policies, alone])
    assert [each.shown_file for each in labelled(policies)] == ["a/x/p.py", "b/x/p.py", "y/p.py", "q.py", "q.py", ""]
    assert labelled([alone])[0].label == "likeliest"
