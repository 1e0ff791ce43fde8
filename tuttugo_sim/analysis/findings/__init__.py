"""What a study's runs show, as typed data with no words. Nothing here plays a game.

rule_changes   how one run's rules differ from another's
targets        the target that is missed by most, and what is recommended
effects        the few changes in a scorecard that a verdict names
settings       the figures to follow across settings, and where one is highest
lengths        how the lengths of games are spread
"""
