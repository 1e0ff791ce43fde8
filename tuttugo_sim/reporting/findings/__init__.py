"""What a study's runs show, and the clauses that tell it. The pages choose among these findings.

subjects      which figures and which seat a study is about
base_rules    the rules that the others are compared with, and what differs from them
changes       one figure in two runs
sweep_grid    a sweep's runs, with an axis for each key
effects       one figure along one of those axes
targets       how a run stands to each target
pairs         runs whose differences were judged as they were played
caveats       the one thing that could most change the answer
notes         the assumptions and warnings of all the runs
"""
